package cli

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fidelity/fidelity/evidence"
)

const reaName = "environment-compare"

func (a *app) reaCommand() *cobra.Command {
	f := new(compareFlags)
	var asJSON bool
	cmd := &cobra.Command{
		Use:   reaName + " MANIFEST --evidence CAPTURE --probe FILE...",
		Short: "Run compare as REA does, for scripts that were written for that program",
		Long: `Stand in for the command of this name in REA, another program that compares a simulation
with recordings (https://github.com/morluto/rea). If you do not use REA, use "compare".

This is "compare --strict --show-secrets --format json", and "fidelity compare --help" explains
the terms. Each input is a path, the JSON itself, or - for standard input. On an error it prints
REA's error object instead of a report, and the exit status is 1.`,
		Args: manifestArgument,
		RunE: func(cmd *cobra.Command, args []string) error {
			f.options.Strict, f.options.ShowSecrets, f.env.inlineJSON = true, true, true
			if asJSON {
				f.formats = slices.Repeat([]string{"json"}, max(1, len(f.paths)))
			}
			return a.runCompare(cmd.Context(), f, args)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "the same as --format json")
	a.registerCompare(cmd, f, "json")
	cmd.Flags().Lookup("strict").Hidden, cmd.Flags().Lookup("show-secrets").Hidden = true, true
	return cmd
}

// A reaError is what REA prints in a report's place. For bad flags it has only Code and Message.
type reaError struct {
	Error       string          `json:"error,omitempty"`
	Code        string          `json:"code"`
	Category    string          `json:"category,omitempty"`
	Message     string          `json:"message"`
	Retryable   *bool           `json:"retryable,omitempty"`
	Remediation *reaRemediation `json:"remediation,omitempty"`
	Details     *reaDetails     `json:"details,omitempty"`
	InputPath   string          `json:"input_path,omitempty"`
	InputReason string          `json:"input_reason,omitempty"`
}

type reaRemediation struct {
	Action string `json:"action"`
}

type reaDetails struct {
	Operation string     `json:"operation"`
	Issues    []reaIssue `json:"issues"`
}

type reaIssue struct {
	// Path holds keys as strings and indexes as numbers.
	Path     []any  `json:"path"`
	Reason   string `json:"reason"`
	Message  string `json:"message"`
	Expected string `json:"expected,omitempty"`
}

// failAsREA prints err as REA would, and returns the exit status.
func (a *app) failAsREA(err error) int {
	out := json.NewEncoder(a.stdout)
	out.SetIndent("", "  ")
	out.SetEscapeHTML(false)
	if errors.As(err, new(incompleteError)) || out.Encode(asREAError(err)) != nil {
		a.sayAll(err) // standard output has the report, or does not work
	}
	return statusFailed
}

func asREAError(err error) reaError {
	if errors.As(err, new(usageError)) {
		return reaError{Code: "VALIDATION_ERROR", Message: err.Error()}
	}
	e := reaError{
		Error: "Application workflow failed", Code: "invalid_request", Category: "invalid_input", Message: err.Error(),
		Retryable: new(false), Remediation: &reaRemediation{"Correct the input that the message names, and run the command again."},
	}
	issue := reaIssue{Path: []any{}, Reason: "invalid_value", Message: err.Error()}
	var input inputError
	fault := new(evidence.LoadError)
	if errors.As(err, &input) && errors.As(input, &fault) {
		issue.Message, issue.Expected = input.Error(), fault.Expected
		if fault.Kind == evidence.InvalidValue {
			issue.Path = reaPath(input.place, fault.Member)
			issue.Message = filepath.Base(fault.File) + strings.TrimPrefix(fault.Error(), fault.File)
		} else {
			e.InputPath, e.InputReason = fault.File, string(fault.Kind)
		}
	}
	e.Details = &reaDetails{reaName, []reaIssue{issue}}
	return e
}

// reaPath names the input and the member at fault. As in REA, the path of a probe stops at its position.
func reaPath(place, member []string) []any {
	if place[0] != "probe" {
		place = slices.Concat(place, member)
	}
	path := make([]any, len(place))
	for i, token := range place {
		path[i] = token
		if index, err := strconv.Atoi(token); err == nil {
			path[i] = index
		}
	}
	return path
}

// An inputError says which of a command's inputs is at fault, for REA's error object.
type inputError struct {
	error
	// place is "manifest", "evidence", or "probe" and its position.
	place []string
}

func (e inputError) Unwrap() error { return e.error }

// blame marks err as the fault of an input, such as the probe at position 2. It is nil if err is.
func blame(err error, role string, position ...int) error {
	if err == nil {
		return nil
	}
	place := []string{role}
	for _, n := range position {
		place = append(place, strconv.Itoa(n))
	}
	return inputError{err, place}
}
