package words

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var roleWords = []struct {
	role  model.Role
	names List
}{
	{model.LimitRole, Of("limit perpage pagesize size count take top itemsperpage maxsize max maxresults first pagelimit paginationlimit paginationpagesize hitsperpage n rows maxcount perpagecount")},
	{model.OffsetRole, Of("offset start skip startat startindex pageoffset paginationstart from")},
	{model.EndRole, Of("end")},
	{model.PageRole, Of("page pagenumber pagenum paginationpage pageno pageindex currentpage")},
	{model.SortRole, Of("sort sortby sortkey orderby ordering sortfield sortcolumn ordercolumn orderfield")},
	{model.DirectionRole, Of("order dir direction sortdir sortorder sortdirection orderdirection")},
	{model.ReverseRole, Of("descending desc reverse sortreverse sortdesc")},
	{model.SearchRole, Of("q query search searchterm term keyword keywords s text searchtext searchquery searchstring fulltext")},
	{model.WhereRole, Of("filter filters where selector or")},
	{model.KeepRole, Of("fields select columns attributes attributestoretrieve")},
	{model.ExpandRole, Of("expand embed include populate with")},
	{model.CursorRole, Of("cursor pagecursor startcursor nextcursor nextpagetoken continuationtoken pagetoken token nexttoken continuation continue marker bookmark")},
	{model.AfterRole, Of("after startingafter afterid")},
}

// RoleOf returns what a query name usually means.
func RoleOf(name string) model.Role {
	name, _ = model.SplitPacked(name)
	if open := strings.LastIndexByte(name, '['); open > 0 && strings.Trim(name[open:], "[]0123456789") == "" {
		name = name[:open]
	}
	name = model.Fold(name)
	for _, entry := range roleWords {
		if slices.Contains(entry.names, name) {
			return entry.role
		}
	}
	return model.InertRole
}
