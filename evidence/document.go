package evidence

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/fidelity/fidelity/evidence/internal/har"
	"github.com/fidelity/fidelity/evidence/internal/rea"
	"github.com/fidelity/fidelity/evidence/internal/scan"
	"github.com/fidelity/fidelity/evidence/internal/source"
)

// A document is a file read once, before it is known what it is.
type document struct {
	hasLog, isHAR bool
	plain         *Capture
	digest        []byte
	root          rea.Envelope
	evidence      []*rea.Envelope
	// start is the beginning of the text, from which a wrong kind of file is recognised.
	start prefix
}

func (l Loader) readDocument(ctx context.Context, r io.Reader, folder fs.FS) (*document, error) {
	limits, digest := source.Limits(l.Limits), sha256.New()
	file, err := source.Open(ctx, r, source.Options{Limits: limits, Progress: l.Progress, Digest: digest, Ahead: l.jobs() > 1})
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if file.Archive != nil {
		folder = file.Archive.Folder
	}
	wanted := har.NewWanted(l.Headers, l.RequestHeaders)
	doc, records := &document{root: rea.Envelope{Headers: wanted}}, l.newCollector(ctx)
	s := scan.New(io.TeeReader(file, &doc.start), limits)
	for key := range s.Members() {
		if string(key) != "log" {
			doc.root.ReadMember(s, key)
			continue
		}
		if doc.isHAR {
			s.Fail(scan.Fault("it is there twice", "log"))
		}
		found, comment := har.ReadLog(s, har.NewBodies(ctx, folder, limits), wanted, records.add)
		doc.hasLog, doc.isHAR, records.capture.IsReplay = true, found, comment == TwinComment
	}
	doc.evidence = doc.root.Evidence(s)
	doc.plain = records.finish()
	if err := s.Finish(); err != nil {
		return nil, doc.explain(err, file)
	}
	doc.digest = digest.Sum(nil)
	return doc, ctx.Err()
}

// explain puts the likely cause in the place of a syntax error.
func (d *document) explain(err error, file *source.File) error {
	if !errors.Is(err, scan.ErrSyntax) {
		return err
	}
	if file.Compressed {
		if _, damage := io.Copy(io.Discard, file); damage != nil {
			return damage
		}
	}
	if hint := d.start.hint(); hint != "" {
		return &LoadError{Kind: InvalidJSON, Err: errors.New(hint)}
	}
	return err
}

// only returns the one record that is of the wanted kind.
func (d *document) only(kind string, wanted func(*rea.Envelope) bool) (*rea.Envelope, error) {
	var found []*rea.Envelope
	for _, e := range d.evidence {
		if wanted(e) && (len(found) == 0 || found[0].ID != e.ID) {
			found = append(found, e)
		}
	}
	switch len(found) {
	case 0:
		return nil, d.wrongKind(kind)
	case 1:
		return found[0], nil
	}
	return nil, scan.Fault(fmt.Sprintf("this bundle holds %d %ss; save one alone, as with jq '.records[] | select(.evidence_id == %.80q)'",
		len(found), kind, found[0].ID))
}

func (d *document) capture() (id string, found *rea.Capture, err error) {
	e, err := d.only("capture", (*rea.Envelope).IsCapture)
	if err != nil {
		return "", nil, err
	}
	found, err = e.Capture()
	return e.ID, found, err
}

func (d *document) manifest() (*Manifest, error) {
	e, err := d.only("manifest", (*rea.Envelope).IsManifest)
	if err != nil {
		return nil, err
	}
	found, err := e.Manifest()
	if err != nil {
		return nil, err
	}
	m := &Manifest{ID: e.ID, Name: found.Name, Origin: found.Origin, ParentID: found.ParentID, ParentSHA256: found.ArtifactSHA256}
	for _, t := range found.Tools {
		tool := Tool{
			Name: t.Name, Method: t.Method, Template: t.Template, Query: t.Query, Ordinals: t.Ordinals,
			Operation: Operation{t.RPCKind, t.RPCName},
		}
		for _, p := range t.Params {
			tool.Params = append(tool.Params, Param{Index: p.Index, Name: p.Name, Rule: p.Rule})
		}
		m.Tools = append(m.Tools, tool)
	}
	for _, row := range found.Excluded {
		m.Excluded = append(m.Excluded, Exclusion(row))
	}
	return m, nil
}
