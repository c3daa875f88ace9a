package cli

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/spf13/pflag"
)

var update = flag.Bool("update", false, "rewrite the config's schema")

func configSchema() *jsonschema.Schema {
	schema := &jsonschema.Schema{
		Schema: "https://json-schema.org/draft/2020-12/schema", Title: "fidelity config, format version " + configVersion,
		Type: "object", AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}},
		Properties: map[string]*jsonschema.Schema{"$schema": {Type: "string"}, "version": {Const: new(any(json.Number(configVersion)))}},
	}
	for name, setting := range settings(new(app).rootCommand()) {
		property := &jsonschema.Schema{Description: strings.ReplaceAll(setting.Usage, "`", "")}
		for _, kind := range settingKinds(setting) {
			property.Types = append(property.Types, kind.String())
		}
		if _, repeats := setting.Value.(pflag.SliceValue); repeats {
			property.Items = &jsonschema.Schema{Type: property.Types[0]}
			property.Types = append(property.Types, "array")
		}
		if len(property.Types) == 1 {
			property.Type, property.Types = property.Types[0], nil
		}
		schema.Properties[name] = property
	}
	return schema
}

func TestTheSchemaHasEveryFlag(t *testing.T) {
	const path = "../../../docs/schema/config.schema.json"
	want, err := json.MarshalIndent(configSchema(), "", "  ")
	if want = append(want, '\n'); err == nil && *update {
		err = os.WriteFile(path, want, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	wording := regexp.MustCompile(`"description": .*|\s`)
	if got, _ := os.ReadFile(path); wording.ReplaceAllString(string(got), "") != wording.ReplaceAllString(string(want), "") {
		t.Error("the flags have changed; run: go test ./cmd/fidelity/cli -update")
	}
}

func FuzzConfig(f *testing.F) {
	f.Add(`{"ignore": ["/a", 1], "max-body": 1e99, "shard": "1/0", "min-agreement": null, "format": "\"", "verbose": -1}`)
	f.Add("\xff\xfe{\x00")
	f.Add("\x1f\x8b")
	f.Fuzz(func(t *testing.T, text string) {
		path := filepath.Join(t.TempDir(), "config")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		a := new(app)
		if err := a.applyConfig(a.rootCommand().Commands()[0], path); err != nil && !strings.HasPrefix(err.Error(), path) {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
