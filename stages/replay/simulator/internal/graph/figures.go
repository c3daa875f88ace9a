package graph

import (
	"fmt"
	"strconv"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol/graphql"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A Figure is a value in an envelope, such as a total. It is made in one of the ways below.
// The zero value is one that no rule gives.
type Figure struct {
	// Measure is a fact about the page, such as whether there is a next one.
	Measure *Measure
	// Field is a field of the page's row. With a Summary, such as "sum", it is summed up over all the rows.
	Field   *Field
	Summary string
	// Within, if it is not nil, is the text that the field stands in.
	Within *Template
	// Argument is the place among the arguments of a value that is echoed.
	Argument model.Path
	Constant Value
}

// A Measure is something that an envelope may say of a page.
type Measure struct {
	// Names holds its usual names, folded, with spaces between them.
	Names string
	of    func(p *Page, row int) Value
}

// GoesBy reports whether a name usually stands for the measure.
func (m *Measure) GoesBy(name string) bool { return isOneOf(name, m.Names) }

// These are the measures that learning asks for by name.
var (
	Total = &Measure{
		"totalcount total count totaldocs totalitems totalhits totalresults totalelements itemcount",
		func(p *Page, _ int) Value { return number(p.Total) },
	}
	Limit = &Measure{
		"limit pagesize perpage size take first itemsperpage",
		func(p *Page, _ int) Value { return numberIf(p.Limit >= 0, p.Limit) },
	}
	Cursor     = &Measure{"cursor", (*Page).cursorOrNull}
	Pages      = &Measure{"totalpages pagecount pages lastpage", func(p *Page, _ int) Value { return number(p.pages()) }}
	NextCursor = &Measure{"nextcursor nexttoken nextpagetoken endcursor cursor after next", func(p *Page, _ int) Value {
		if !p.hasNext() {
			return model.Null
		}
		return p.cursorOrNull(len(p.Rows) - 1)
	}}
)

// Measures are tried in order.
var Measures = []*Measure{
	Total,
	{"count affectedrows affected returned length", func(p *Page, _ int) Value { return number(len(p.Rows)) }},
	{"hasnextpage hasnext hasmore more", func(p *Page, _ int) Value { return model.Bool(p.hasNext()) }},
	{"haspreviouspage hasprevpage hasprevious hasprev", func(p *Page, _ int) Value { return model.Bool(p.Offset > 0) }},
	{"page currentpage pagenumber", func(p *Page, _ int) Value { return number(p.number()) }},
	{Pages.Names, func(p *Page, _ int) Value { return number(max(p.pages(), 1)) }},
	Pages,
	{"nextpage next", func(p *Page, _ int) Value { return numberIf(p.hasNext(), p.number()+1) }},
	{"prevpage previouspage prev previous", func(p *Page, _ int) Value { return numberIf(p.Offset > 0, p.number()-1) }},
	Limit,
	{"offset skip start", func(p *Page, _ int) Value { return number(p.Offset) }},
	{"pagingcounter from firstitem", func(p *Page, _ int) Value { return number(p.Offset + 1) }},
	Cursor,
	{"startcursor", func(p *Page, _ int) Value { return p.cursorOrNull(0) }},
	{"endcursor cursor", func(p *Page, _ int) Value { return p.cursorOrNull(len(p.Rows) - 1) }},
	NextCursor,
}

func number(n int) Value { return model.Int(int64(n)) }

func numberIf(exists bool, n int) Value {
	if !exists {
		return model.Null
	}
	return number(n)
}

func (p *Page) hasNext() bool { return p.Offset+len(p.Rows) < p.Total }

func (p *Page) number() int {
	if p.Limit <= 0 {
		return p.firstPage
	}
	return p.Offset/p.Limit + p.firstPage
}

func (p *Page) pages() int {
	if p.Limit <= 0 {
		return min(p.Total, 1)
	}
	return (p.Total + p.Limit - 1) / p.Limit
}

// Figure returns a figure of a page, or of the row at an index in it.
func (r *Run) Figure(figure *Figure, p *Page, row int, f *graphql.Field) (Value, error) {
	switch {
	case figure.Measure != nil:
		return figure.Measure.of(p, row), nil
	case figure.Summary != "":
		return r.summary(figure, p.Rows)
	case figure.Field != nil && row < len(p.Rows):
		v, err := r.cell(figure.Field, p.Rows[row])
		if figure.Within != nil {
			v = model.Str(figure.Within.Text(v.Text()))
		}
		return v, err
	case figure.Argument != nil && figure.Argument.In(p.Arguments).Exists():
		return figure.Argument.In(p.Arguments), nil
	case figure.Argument != nil, figure.Field != nil:
		return model.Null, nil
	case figure.Constant.Exists():
		return graphql.Project(f, figure.Constant)
	}
	return Value{}, fmt.Errorf("no rule gives the field %s", f.Name)
}

// IsSummary reports whether a name is that of a way to sum up a column.
func IsSummary(name string) bool { return isOneOf(name, "sum avg average min max") }

func (r *Run) summary(figure *Figure, rows []*model.Row) (Value, error) {
	key := model.SortKey{Path: model.Path{figure.Field.Column}, Descending: isOneOf(figure.Summary, "max")}
	var best *model.Row
	sum, n := 0.0, 0.0
	for _, row := range rows {
		v, err := r.cell(figure.Field, row)
		if err != nil {
			return Value{}, err
		}
		if v.Kind() == jsonview.Null {
			continue
		}
		addend, _ := strconv.ParseFloat(v.Text(), 64) // A text counts as 0. Only min and max mean anything for it.
		sum, n = sum+addend, n+1
		if best == nil || key.Compare(row, best) < 0 {
			best = row
		}
	}
	switch {
	case best == nil:
		return model.Null, nil
	case isOneOf(figure.Summary, "min max"):
		return best.Get(figure.Field.Column), nil
	case !isOneOf(figure.Summary, "sum"):
		sum /= n
	}
	const digits = 15 // Fewer than a float holds, so that sums of prices come out even.
	return model.Cast(model.Str(strconv.FormatFloat(sum, 'g', digits, 64)), jsonview.Number), nil
}
