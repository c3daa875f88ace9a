// Jsondiff is the peer of "fidelity diff": what a Go programmer would write in an hour. It pairs the files of two
// folders by name and their entries by position, and diffs each pair of bodies, on all cores. It maps no ids and
// writes no report.
//
//	jsondiff LIVE OTHER
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/wI2L/jsondiff"
)

type entry struct {
	Response struct {
		Status  int `json:"status"`
		Content struct {
			Text string `json:"text"`
		} `json:"content"`
	} `json:"response"`
}

var steps, differences atomic.Int64

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: jsondiff LIVE OTHER")
	}
	files, err := os.ReadDir(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	names := make(chan string)
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for name := range names {
				if err := diffFiles(filepath.Join(os.Args[1], name), filepath.Join(os.Args[2], name)); err != nil {
					log.Fatalf("%s: %v", name, err)
				}
			}
		})
	}
	for _, file := range files {
		names <- file.Name()
	}
	close(names)
	workers.Wait()
	fmt.Printf("%d steps, %d differences\n", steps.Load(), differences.Load())
}

func diffFiles(livePath, otherPath string) error {
	live, err := load(livePath)
	if err != nil {
		return err
	}
	other, err := load(otherPath)
	if err != nil {
		return err
	}
	for i := range min(len(live), len(other)) {
		steps.Add(1)
		a, b := live[i].Response, other[i].Response
		if a.Status != b.Status {
			differences.Add(1)
		}
		if a.Content.Text == "" || b.Content.Text == "" {
			continue
		}
		patch, err := jsondiff.CompareJSON([]byte(a.Content.Text), []byte(b.Content.Text))
		if err != nil {
			return err
		}
		differences.Add(int64(len(patch)))
	}
	return nil
}

func load(path string) ([]entry, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var har struct {
		Log struct {
			Entries []entry `json:"entries"`
		} `json:"log"`
	}
	err = json.Unmarshal(text, &har)
	return har.Log.Entries, err
}
