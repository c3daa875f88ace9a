package model

import (
	"cmp"
	"strconv"
)

// allRows is the page size that asks for every row.
const allRows = "all"

// placePage takes in a paging parameter. A number that cannot be read changes nothing.
func (q *query) placePage(role Role, value string) {
	switch {
	case role == AfterRole:
		q.after = value
		return
	case role == CursorRole:
		q.offset = cmp.Or(q.state.cursors[value], q.list.Cursors[value])
		return
	case role == LimitRole && value == allRows:
		q.limit, q.all = NoLimit, true
		return
	}
	n, err := strconv.ParseInt(value, 10, 32) // 32 bits, so that a page number times a size cannot overflow.
	if err != nil {
		return
	}
	switch role {
	case LimitRole:
		q.limit = int(n)
	case OffsetRole:
		q.offset = max(int(n), 0)
	case EndRole:
		q.end = int(n)
	case PageRole:
		q.page = int(n)
	}
}

// window returns where the page starts among the rows that meet some terms, and its size.
func (q *query) window(terms []Term) (offset, limit int) {
	offset, limit = q.offset, q.pageSize()
	if q.page > q.list.FirstPage {
		if limit == NoLimit {
			offset += q.state.Count(q.list.Table, terms) // The first page has them all.
		} else {
			offset += (q.page - q.list.FirstPage) * limit
		}
	}
	if q.end != unset {
		limit = max(q.end-offset, 0)
	}
	return offset, limit
}

// pageSize returns the size that was asked for, or else the list's own, up to the list's largest.
func (q *query) pageSize() int {
	l, size := q.list, q.limit
	if size == unset || size == 0 {
		size = l.Limit
		if size == 0 && q.page != unset {
			size = l.PagedLimit
		}
	}
	if size <= 0 {
		size = NoLimit
	}
	if l.MaxLimit > 0 && (size > l.MaxLimit || size == NoLimit) {
		return l.MaxLimit
	}
	return size
}
