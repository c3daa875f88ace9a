package evidence

import "strings"

// A Router finds the tool that a request is for. It is safe for concurrent use.
type Router struct {
	manifest *Manifest
	methods  map[string]*branch
}

// A branch is a prefix of some templates, so that routing takes the same time for any number of tools.
type branch struct {
	literals map[string]*branch
	params   []paramBranch
	tools    []int
}

type paramBranch struct {
	// form has only what limits the parameter's values. Its Rule is a format, or "".
	form Param
	*branch
}

// NewRouter indexes a manifest, which must not change afterwards.
func NewRouter(m *Manifest) *Router {
	r := &Router{m, map[string]*branch{}}
	for i := range m.Tools {
		tool := &m.Tools[i]
		if r.methods[tool.Method] == nil {
			r.methods[tool.Method] = &branch{}
		}
		at := r.methods[tool.Method]
		for index, segment := range strings.Split(strings.TrimPrefix(tool.Template, "/"), "/") {
			at = at.grow(segment, tool.ParamAt(index))
		}
		at.tools = append(at.tools, i)
	}
	return r
}

func (b *branch) grow(segment string, param *Param) *branch {
	if param == nil {
		if b.literals == nil {
			b.literals = map[string]*branch{}
		}
		if b.literals[segment] == nil {
			b.literals[segment] = &branch{}
		}
		return b.literals[segment]
	}
	form := Param{Prefix: param.Prefix, Suffix: param.Suffix, Rest: param.Rest}
	if isFormatRule(param.Rule) {
		form.Rule = param.Rule
	}
	for _, p := range b.params {
		if p.form == form {
			return p.branch
		}
	}
	b.params = append(b.params, paramBranch{form, &branch{}})
	return b.params[len(b.params)-1].branch
}

// Manifest returns what the router was made from.
func (r *Router) Manifest() *Manifest { return r.manifest }

// A Match is a request fitted to a tool.
type Match struct {
	// Tool is nil if no tool fits.
	Tool *Tool
	// Index is the tool's position in the manifest.
	Index int
	// Args holds the value of each of the tool's Params as written in the path: not decoded, and less any prefix and suffix.
	Args []string
}

// Route returns the tool of the request's method whose template fits with the most literal segments. A tie goes to
// the earlier tool. A literal fits a segment as written or decoded once, and a trailing slash matters.
// Where the tools that fit have operations, a request that names one gets the tool of that operation, or else one that
// takes any, or none.
func (r *Router) Route(req *Request) Match {
	s := search{router: r, request: req}
	var args [8]string
	if root := r.methods[req.Method]; root != nil && strings.HasPrefix(req.Path, "/") {
		s.descend(root, req.Path, args[:0], 0)
	}
	takesAny := s.plain.Tool != nil && s.plain.Tool.AnyOperation
	if s.byOperation.Tool != nil || s.operation != (Operation{}) && !takesAny {
		return s.byOperation.Match
	}
	return s.plain.Match
}

type search struct {
	router             *Router
	request            *Request
	operation          Operation // read only once a tool with an operation fits
	operationRead      bool
	plain, byOperation candidate
}

type candidate struct {
	Match
	score int
}

// descend fits path, which is empty or starts with a slash, below b.
func (s *search) descend(b *branch, path string, args []string, score int) {
	const literalScore, suffixScore = 1 << 16, 1
	if path == "" {
		s.offer(b.tools, args, score)
		return
	}
	end := segmentEnd(path, 0)
	segment := path[1:end]
	if next := b.literals[segment]; next != nil {
		s.descend(next, path[end:], args, score+literalScore)
	}
	if decoded := DecodeSegment(segment); decoded != segment && b.literals[decoded] != nil {
		s.descend(b.literals[decoded], path[end:], args, score+literalScore)
	}
	for _, p := range b.params {
		for end := end; ; end = segmentEnd(path, end) {
			value, ok := p.form.ValueIn(path[1:end])
			if ok && value != "" && (p.form.Rule == "" || p.form.Rule == FormatRule(DecodeSegment(value))) {
				// The longer text wins, so Books('7') is not Books( with the value '7'.
				s.descend(p.branch, path[end:], append(args, value), score+len(p.form.Prefix)+min(len(p.form.Suffix), suffixScore))
			}
			if !p.form.Rest || end == len(path) {
				break
			}
		}
	}
}

func segmentEnd(path string, slash int) int {
	if i := strings.IndexByte(path[slash+1:], '/'); i >= 0 {
		return slash + 1 + i
	}
	return len(path)
}

func (s *search) offer(tools []int, args []string, score int) {
	for _, i := range tools {
		tool, best := &s.router.manifest.Tools[i], &s.plain
		if tool.Operation != (Operation{}) {
			if !s.operationRead {
				s.operation, s.operationRead = s.request.Operation(), true
			}
			if tool.Operation != s.operation {
				continue
			}
			best = &s.byOperation
		}
		if best.Tool == nil || score > best.score || score == best.score && i < best.Index {
			*best = candidate{Match{tool, i, append([]string(nil), args...)}, score}
		}
	}
}
