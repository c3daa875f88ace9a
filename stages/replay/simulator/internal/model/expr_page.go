package model

// A PageFigure is a fact about the page being shown.
type PageFigure uint8

// The figures. The examples are for ?page=2&size=10 of 25 rows, whose keys are 1 to 25. Page numbers count as the list's
// parameter does.
const (
	Matches        PageFigure = iota // 25
	Shown                            // 10
	Skipped                          // 10
	PageSize                         // 10
	PageNumber                       // 2
	PageCount                        // 3, and 0 for an empty list
	PageCountOrOne                   // 3, and 1 for an empty list
	NextPage                         // 3
	PreviousPage                     // 1
	NextOffset                       // 20
	FirstPosition                    // 11
	LastPosition                     // 20
	Remaining                        // 5
	HasMore                          // true
	HasPrevious                      // true
	IsLast                           // false
	IsFirst                          // false
	FirstKey                         // 11
	LastKey                          // 20
	NextKey                          // 20, and null on the last page
	IsEmpty                          // false
	FirstShown                       // 11, and null for an empty page
	LastShown                        // 20, and null for an empty page
	// FigureCount is the number of figures.
	FigureCount
)

var figureNames = [FigureCount]string{
	Matches:        "the number of matches",
	Shown:          "the number listed",
	Skipped:        "the offset",
	PageSize:       "the page size",
	PageNumber:     "the page number",
	PageCount:      "the number of pages",
	PageCountOrOne: "the number of pages, at least 1",
	NextPage:       "the next page's number",
	PreviousPage:   "the previous page's number",
	NextOffset:     "the next offset",
	FirstPosition:  "the first position",
	LastPosition:   "the last position",
	Remaining:      "the number left",
	HasMore:        "whether more follow",
	HasPrevious:    "whether some come before",
	IsLast:         "whether the page is last",
	IsFirst:        "whether the page is first",
	FirstKey:       "the first key",
	LastKey:        "the last key",
	NextKey:        "the key that the next page follows",
	IsEmpty:        "whether the page is empty",
	FirstShown:     "the first position, if there is one",
	LastShown:      "the last position, if there is one",
}

// Eval returns the figure. One about a page or a row that is not there is null.
func (f PageFigure) Eval(e *Env) Value {
	p := e.Page
	if p == nil {
		return Value{}
	}
	switch f {
	case Matches:
		return intValue(p.Matches)
	case Shown:
		return intValue(len(p.Rows))
	case Skipped:
		return intValue(p.Offset)
	case PageSize:
		if p.All {
			return Str(allRows)
		}
		return intOrNull(p.Limit, p.Limit >= 0)
	case PageNumber:
		return intValue(p.number())
	case PageCount:
		return intValue(p.pageCount())
	case PageCountOrOne:
		return intValue(max(p.pageCount(), 1))
	case NextPage:
		return intOrNull(p.number()+1, p.hasNext())
	case PreviousPage:
		return intOrNull(p.number()-1, p.hasPrevious())
	case NextOffset:
		return intOrNull(p.end(), p.hasNext())
	case FirstPosition:
		return intValue(p.Offset + 1)
	case LastPosition:
		return intValue(p.end())
	case Remaining:
		return intValue(max(p.Matches-p.end(), 0))
	case HasMore:
		return Bool(p.hasNext())
	case HasPrevious:
		return Bool(p.hasPrevious())
	case IsLast:
		return Bool(!p.hasNext())
	case IsFirst:
		return Bool(!p.hasPrevious())
	case IsEmpty:
		return Bool(len(p.Rows) == 0)
	case FirstShown:
		return intOrNull(p.Offset+1, len(p.Rows) > 0)
	case LastShown:
		return intOrNull(p.end(), len(p.Rows) > 0)
	case FirstKey:
		return p.keyAt(0)
	case LastKey:
		return p.lastKey()
	case NextKey:
		if !p.hasNext() {
			return Null
		}
		return p.lastKey()
	}
	return Value{}
}

func (f PageFigure) String() string { return figureNames[f] }
func (PageFigure) inner() []Expr    { return nil }

func intValue(n int) Value { return Int(int64(n)) }

func intOrNull(n int, exists bool) Value {
	if !exists {
		return Null
	}
	return intValue(n)
}
