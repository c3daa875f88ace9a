package graphs

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/graph"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// restateCalls puts in the place of each call to a GraphQL endpoint the plain calls that it stands for.
func restateCalls(app *facts.App, apis []*api, callsOf map[*facts.Call][]*call) {
	recorded := app.Calls
	app.Calls = nil
	restaters := map[string]*restater{}
	for _, a := range apis {
		restaters[a.endpoint] = &restater{api: a}
	}
	flush := func() {
		for _, a := range apis {
			restaters[a.endpoint].flush()
		}
	}
	for i, carrier := range recorded {
		if i == 0 || recorded[i-1].Capture != carrier.Capture {
			flush()
			for _, a := range apis {
				restaters[a.endpoint].start(carrier.Capture)
			}
		}
		calls, holdsGraphQL := callsOf[carrier]
		r := restaters[carrier.Request.Path]
		if r == nil || !holdsGraphQL && carrier.Request.Method != http.MethodPost {
			if carrier.Intent.MayWrite() {
				flush()
			}
			carrier.Time = len(app.Calls)
			app.Calls = append(app.Calls, carrier)
			continue
		}
		front := &facts.CarrierCall{Recording: carrier.Recording, API: r.carried}
		for _, c := range calls {
			front.Bindings = append(front.Bindings, c.root.binding)
			r.restate(c)
		}
		app.Carriers = append(app.Carriers, front)
	}
	flush()
}

// A restater restates the calls of one API, in order.
//
// All that the answers between two writes show of an entity is restated as one read of it.
type restater struct {
	*api
	// known holds the rows as far as the calls so far show them, which is enough to tell what a mutation names.
	known *model.State
	// pending holds the reads since the last write, and waiting the calls that they come from.
	pending []*sighting
	latest  map[identity]*sighting
	waiting []*call
	// claimed holds the rows that some mutation made, and deleted those that one has removed.
	claimed, deleted map[identity]bool
}

type identity struct {
	*kind
	key string
}

// A sighting is what some answers show of an entity. It has no cells if they show that the entity is gone.
type sighting struct {
	identity
	cells graph.Object
	call  *call
	// rank is its place in a list of all of its kind, counted from 1, or 0.
	rank int
}

// start begins a capture with the rows that its queries show, each as it was first shown.
func (r *restater) start(capture int) {
	r.known, r.latest = model.NewState(&model.Model{}), map[identity]*sighting{}
	r.claimed, r.deleted = map[identity]bool{}, map[identity]bool{}
	for _, k := range r.kinds {
		k.Table = &model.Table{Name: k.Noun, Key: k.Key}
	}
	calls := pick.Filter(r.calls, func(c *call) bool { return c.carrier.Capture == capture })
	for _, c := range calls {
		if m := c.root.Mutation; m != nil && m.Creates && !c.Failed {
			r.claim(c)
		}
	}
	for _, c := range slices.Backward(calls) {
		for _, o := range c.entities {
			if o.key.Exists() && !r.claimed[identity{o.kind(), o.key.Text()}] {
				r.store(o.kind(), o.key, o.cells)
			}
		}
	}
}

// store lays some cells over a known row, and returns that.
func (r *restater) store(k *kind, key model.Value, cells graph.Object) *model.Row {
	row := &model.Row{Table: k.Table, Key: key.Text(), Partial: true}
	if old := r.known.Row(k.Table, row.Key); old != nil {
		row = old.Draft()
	}
	row.Set(k.Key, key)
	for _, cell := range cells {
		row.Set(cell.Column, cell.Value)
	}
	r.known.Advance(k.Table, model.Change{Key: row.Key, Row: row})
	return row
}

// claim finds the keys of the rows that a call made: in its answer, or else in the first later one that has what it sent.
func (r *restater) claim(c *call) {
	k := c.root.target
	writes, _ := r.run(r.known).Writes(c.root.Root, c.Field().Arguments) // The writes hold what could be read, which is enough.
	shown, _ := c.use.rows(k)
	for i, w := range writes {
		var key model.Value
		switch {
		case k.Joins:
			key = k.joinKey(w.Sent.Get)
		case i < len(shown) && shown[i].key.Exists():
			key = shown[i].key
		case w.Sent.Get(k.Key).Exists():
			key = w.Sent.Get(k.Key)
		default:
			key = r.keyMade(c, w.Sent)
		}
		if i < len(shown) {
			shown[i].key = key
		}
		c.made = append(c.made, key)
		r.claimed[identity{k, key.Text()}] = true
	}
}

// keyMade finds the key of a new row that the answer does not show as an entity. It is the answer itself, or a member
// such as "bookId", or else the key of the first new entity that has a telling value which was sent.
func (r *restater) keyMade(c *call, sent graph.Object) (key model.Value) {
	k := c.root.target
	isAnswered := func(o *object) bool { return o.key.Text() == c.value.Text() && o.isFirstAfter(c) }
	if layout.IsKey(c.value) && pick.Some(k.class.objects, isAnswered) {
		return model.Cast(c.value, k.KeyKind)
	}
	eachMember(c.Data, func(v model.Value) {
		if k.KeyNamed(v.Key()) != nil && layout.IsKey(v) {
			key = model.Cast(v, k.KeyKind)
		}
	})
	if key.Exists() {
		return key
	}
	made := pick.First(k.class.objects, func(o *object) bool {
		isLike := pick.Some(sent, func(cell model.Cell) bool {
			return isTelling(cell.Value) && o.cells.Get(cell.Column).Raw() == cell.Value.Raw()
		})
		return isLike && o.key.Exists() && !r.claimed[identity{k, o.key.Text()}] && o.isFirstAfter(c)
	})
	if made == nil {
		return model.Value{}
	}
	return made.key
}

// isFirstAfter reports whether no answer up to a call showed an object's entity.
func (o *object) isFirstAfter(c *call) bool {
	return !pick.Some(o.class.find().objects, func(other *object) bool {
		at := other.in.call
		return at.time < c.time && at.carrier.Capture == c.carrier.Capture && other.key.Text() == o.key.Text()
	})
}

func (r *restater) restate(c *call) {
	switch {
	case !c.Mutates:
		r.see(c, c.entities)
		r.seeGone(c)
	case c.root.target == nil:
		r.flush()
		r.addWrite(c, c.Field().Arguments, c.Data)
		r.see(c, c.entities)
	default:
		r.restateWrite(c)
	}
	r.waiting = append(r.waiting, c)
}

// see notes what a call shows of some entities.
func (r *restater) see(c *call, entities []*object) {
	var listed []*object
	if k := c.root.target; k != nil && c.use != nil && c.root.lists(k) && len(graph.Flatten(c.Field().Arguments)) == 0 {
		listed, _ = c.use.rows(k)
	}
	for _, o := range entities {
		if !o.key.Exists() {
			continue
		}
		k := o.kind()
		id := identity{k, o.key.Text()}
		s := r.latest[id]
		if s == nil || s.cells == nil {
			s = &sighting{identity: id, call: c}
			s.cells.Set(k.Key, o.key)
			r.latest[id], r.pending = s, append(r.pending, s)
		}
		old := r.known.Row(k.Table, id.key)
		for _, cell := range o.cells {
			f, held := k.Columns[model.Fold(cell.Column)], old.Get(cell.Column)
			if f != nil && f.Link == graph.ToMany && haveSameElements(cell.Value, held) {
				cell.Value = held // A field may sort its links, so another order is no change.
			}
			s.cells.Set(cell.Column, cell.Value)
		}
		r.store(k, o.key, s.cells)
	}
	for i, o := range listed {
		if s := r.latest[identity{o.kind(), o.key.Text()}]; s != nil && s.rank == 0 {
			s.rank = i + 1
		}
	}
}

func haveSameElements(a, b model.Value) bool {
	texts := func(array model.Value) (sorted []string) {
		for _, v := range array.Elements() {
			sorted = append(sorted, v.Text())
		}
		slices.Sort(sorted)
		return sorted
	}
	return a.Kind() == b.Kind() && slices.Equal(texts(a), texts(b))
}

// seeGone notes the rows that a query shows to be gone: the one that it does not find, and those that linked to a
// deleted row and that it does not list.
func (r *restater) seeGone(c *call) {
	k := c.root.target
	if k == nil || len(c.root.Others) > 0 {
		return
	}
	var shown []*object
	selected := c.root.Finds
	if c.use != nil {
		shown, selected = c.use.rows(k)
	}
	if c.root.Finds && len(shown) == 0 {
		if key := graph.KeyAsked(k.Type, c.Field().Arguments); key != "" && (r.deleted[identity{k, key}] || r.isOrphan(k, key)) {
			r.gone(c, identity{k, key})
		}
	}
	if !c.root.List.Many || !selected || c.Failed || !showsAll(c.use, len(shown)) || len(r.deleted) == 0 {
		return
	}
	for _, row := range r.known.Rows(k.Table) {
		if r.isOrphan(k, row.Key) && !pick.Some(shown, func(o *object) bool { return !o.key.Exists() || o.key.Text() == row.Key }) {
			r.gone(c, identity{k, row.Key})
		}
	}
}

// isOrphan reports whether a known row links to one that was deleted.
func (r *restater) isOrphan(k *kind, key string) bool {
	row := r.known.Row(k.Table, key)
	return row != nil && pick.Some(k.links, func(f *graph.Field) bool {
		target := pick.First(r.kinds, func(other *kind) bool { return other.Type == f.Target })
		return f.Link == graph.ToOne && r.deleted[identity{target, row.Get(f.Column).Text()}]
	})
}

func (r *restater) gone(c *call, id identity) {
	s := &sighting{identity: id, call: c}
	r.latest[id], r.pending = s, append(r.pending, s)
	r.known.Advance(id.Table, model.Change{Key: id.key})
}

func (r *restater) restateWrite(c *call) {
	root, k := c.root, c.root.target
	writes, _ := r.run(r.known).Writes(root.Root, c.Field().Arguments) // What cannot be read is left for the later phases to miss.
	if c.Failed {
		if len(writes) == 0 && root.Finds && root.Missing == nil && !isAboutVariable(c) {
			root.Missing = c.Recorded
		}
		if len(writes) == 1 {
			if writes[0].Row == nil && k.KeyTemplate != nil {
				writes[0].Sent.Set(k.Key, model.Str(k.KeyTemplate.Text("0"))) // Otherwise it would seem to fail for lack of one.
			}
			r.flush()
			r.addWrite(c, writes[0].Arguments(), model.Value{})
		}
		return
	}
	removes := root.binding.Intent == protocol.Remove
	shown, selected := c.use.rows(k)
	if len(writes) == 0 && root.Finds && root.Missing == nil && selected && len(shown) == 0 {
		root.Missing = c.Recorded // It says so with a null inside its payload.
	}
	if removes {
		r.see(c, pick.Filter(shown, func(o *object) bool { return o.key.Exists() && r.known.Row(k.Table, o.key.Text()) != nil }))
	}
	r.flush()
	for i, w := range writes {
		key := w.Row.Get(k.Key)
		if root.Mutation.Creates && i < len(c.made) {
			key = c.made[i]
		}
		if !key.Exists() {
			continue
		}
		if w.Row == nil && k.KeyTemplate != nil {
			w.Sent.Set(k.Key, key) // No rule of the later phases makes such a key, so they are given it.
		}
		r.addWrite(c, w.Arguments(), key)
		c.written = append(c.written, r.store(k, key, w.Sent))
		r.deleted[identity{k, key.Text()}] = removes
		if removes {
			r.known.Advance(k.Table, model.Change{Key: key.Text()})
		} else if k.Joins {
			r.see(c, []*object{{class: k.class, key: key, cells: w.Sent}})
		} else if w.Row == nil {
			r.see(c, []*object{{class: k.class, key: key}}) // It is there, even if no answer shows it.
		}
	}
	if !removes {
		r.see(c, c.entities)
	}
}

// isAboutVariable reports whether a call failed before it ran, for a value that does not fit its variable.
func isAboutVariable(c *call) bool {
	return len(c.Errors) > 0 && strings.HasPrefix(c.Errors[0].Get("message").Text(), `Variable "$`)
}

// addWrite restates a mutation's write. Its answer is the key of its row, or whatever else it is given.
func (r *restater) addWrite(c *call, arguments, answer model.Value) {
	if c.Failed {
		r.add(c, c.root.binding, arguments, nil, http.StatusBadRequest, c.Failure())
	} else {
		r.add(c, c.root.binding, arguments, nil, http.StatusOK, answer)
	}
}

// flush restates the reads since the last write. The rows that a list showed come in its order, which so becomes their table's.
func (r *restater) flush() {
	// The rank 0 wraps round, so the rows that no list showed come last.
	slices.SortStableFunc(r.pending, func(a, b *sighting) int { return cmp.Compare(uint(a.rank-1), uint(b.rank-1)) })
	for _, s := range r.pending {
		address := graph.ObjectOf(graph.KeyArgument, model.Str(s.key))
		if s.cells == nil {
			r.add(s.call, s.read, address, nil, http.StatusNotFound, graph.ObjectOf("error", model.Str("not found")))
			continue
		}
		columns := make([]string, len(s.cells))
		for i, cell := range s.cells {
			columns[i] = cell.Column
		}
		fields := []evidence.QueryPair{{Name: model.FieldsParameter, Value: strings.Join(columns, ",")}}
		r.add(s.call, s.read, address, fields, http.StatusOK, s.cells.Value())
	}
	for _, c := range r.waiting {
		if n := len(r.app.Calls); n > 0 && r.app.Calls[n-1].Capture == c.carrier.Capture {
			c.after = r.app.Calls[n-1]
		}
	}
	r.pending, r.waiting = nil, nil
	clear(r.latest)
}

func (r *restater) add(c *call, b *model.Binding, arguments model.Value, parameters []evidence.QueryPair, status int, answer model.Value) {
	operation := protocol.Operation{Name: b.Name, Arguments: protocol.Input{Value: arguments}, Parameters: parameters, Envelope: c.Recorded}
	requests, err := b.Restate(operation)
	if err != nil || len(requests) != 1 {
		return // Its key is no scalar, so no route can name it.
	}
	record := *c.carrier.Record
	record.Request, record.Status = requests[0], status
	record.Response = protocol.BodyOf(answer, evidence.Body{MediaType: "application/json"})
	carried := &model.Carried{
		Operation: operation, Answer: protocol.REST.DecodeAnswer(status, record.Response), Writes: b.Intent.MayWrite(), Recording: c.carrier.Recording,
	}
	r.app.AddCall(&model.Recording{Record: &record, EvidenceID: c.carrier.EvidenceID, Capture: c.carrier.Capture, Carried: carried})
	r.app.Calls[len(r.app.Calls)-1].Binding = b
}
