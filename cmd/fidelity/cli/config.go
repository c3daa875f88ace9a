package cli

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

const (
	configVersion  = "1"
	pathAnnotation = "path"
)

// markPaths says that these flags name files, which a config gives relative to its own folder.
func markPaths(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		cmd.Flags().Lookup(name).Annotations = map[string][]string{pathAnnotation: nil}
	}
}

// applyConfig sets each flag that the command line left out and the file names. One file serves all commands,
// so a key that only another command has is passed over.
func (a *app) applyConfig(cmd *cobra.Command, path string) error {
	text, err := a.readSaved(limitsOf(cmd), path)
	if err != nil {
		return err
	}
	config, err := jsonview.Parse(string(text))
	if syntax := new(jsonview.SyntaxError); errors.As(err, &syntax) {
		line := 1 + strings.Count(string(text[:min(syntax.Offset, len(text))]), "\n")
		return fmt.Errorf("%s: line %d: a config is JSON: %s", path, line, syntax.Cause)
	}
	if config.Kind() != jsonview.Object {
		return fmt.Errorf("%s: a config is a JSON object whose keys are flags' names", path)
	}
	if v := config.Get("version"); v.Exists() && v.Raw() != configVersion {
		return fmt.Errorf("%s: version: this fidelity reads version %s, not %s", path, configVersion, v.Raw())
	}
	var faults []error
	for key, value := range config.Members() {
		if key == "version" || key == "$schema" {
			continue
		}
		if err := applySetting(cmd, key, value, filepath.Dir(path)); err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", path, err))
		}
	}
	return errors.Join(faults...)
}

func applySetting(cmd *cobra.Command, key string, value jsonview.Value, dir string) error {
	known := settings(cmd.Root())
	if known[key] == nil {
		return fmt.Errorf("unknown key %q%s", key, suggestion(key, slices.Sorted(maps.Keys(known))))
	}
	flag := cmd.Flags().Lookup(key)
	if flag == nil {
		return nil
	}
	texts, err := settingTexts(flag, value)
	if err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	if flag.Changed {
		return nil
	}
	for _, text := range withoutOverruled(cmd, key, texts) {
		if _, isPath := flag.Annotations[pathAnnotation]; isPath && text != "" && text != "-" && !filepath.IsAbs(text) {
			text = filepath.Join(dir, text)
		}
		if err := flag.Value.Set(text); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
		flag.Changed = true
	}
	return nil
}

// withoutOverruled drops the values of a setting that another flag on the command line contradicts. For example,
// --no-pass times overrules "pass": ["times"], and one --output overrules a list of two formats.
func withoutOverruled(cmd *cobra.Command, key string, texts []string) []string {
	rival := map[string]string{
		"format": "output", "output": "format", "pass": "no-pass", "no-pass": "pass", "check": "no-check", "no-check": "check",
	}[key]
	cmd.Flags().Visit(func(given *pflag.Flag) { // which visits only the command line's
		list, isList := given.Value.(pflag.SliceValue)
		switch {
		case given.Name != rival || !isList:
		case key == "no-"+rival || rival == "no-"+key:
			texts = slices.DeleteFunc(texts, func(name string) bool { return slices.Contains(list.GetSlice(), name) })
		case len(list.GetSlice()) != len(texts):
			texts = nil
		}
	})
	return texts
}

// settings returns the keys that a config may have, each with the first flag of that name.
func settings(root *cobra.Command) map[string]*pflag.Flag {
	flags := map[string]*pflag.Flag{"verbose": root.PersistentFlags().Lookup("verbose")}
	for _, cmd := range root.Commands() {
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if flags[flag.Name] == nil && flag.Name != "help" {
				flags[flag.Name] = flag
			}
		})
	}
	return flags
}

// settingKinds returns the JSON types that a flag's value may have, the usual one first.
func settingKinds(flag *pflag.Flag) []jsonview.Kind {
	switch flag.Value.Type() {
	case "bool":
		return []jsonview.Kind{jsonview.Bool}
	case "int", "int64", "uint", "uint64", "float64", "count":
		return []jsonview.Kind{jsonview.Number}
	case "size":
		return []jsonview.Kind{jsonview.String, jsonview.Number}
	}
	return []jsonview.Kind{jsonview.String}
}

// settingTexts returns a setting as the command line would give it, once for each repeat of the flag.
func settingTexts(flag *pflag.Flag, value jsonview.Value) ([]string, error) {
	values := []jsonview.Value{value}
	if _, repeats := flag.Value.(pflag.SliceValue); repeats && value.Kind() == jsonview.Array {
		values = nil
		for _, element := range value.Elements() {
			values = append(values, element)
		}
	}
	kinds := settingKinds(flag)
	texts := make([]string, len(values))
	for i, v := range values {
		if !slices.Contains(kinds, v.Kind()) {
			return nil, fmt.Errorf("want %s, found %s", kinds[0], v.Kind())
		}
		texts[i] = v.Text()
	}
	return texts, nil
}

// suggestion names the known word that was probably meant, if there is one.
func suggestion(word string, known []string) string {
	bare := strings.NewReplacer("-", "", "_", "", " ", "")
	word = strings.ToLower(bare.Replace(word))
	for _, candidate := range known {
		if c := bare.Replace(candidate); c == word || c+"s" == word || c == word+"s" {
			return fmt.Sprintf("; did you mean %q?", candidate)
		}
	}
	return ""
}
