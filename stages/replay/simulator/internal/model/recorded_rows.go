package model

// recordedRows holds the rows of one table that a recorded call changed. A bulk write has thousands.
type recordedRows struct {
	byKey map[string]*Row
	// unstored holds the keys of the new rows, in order, from the first that the state was last seen to lack.
	unstored []string
}

// recordedRow returns the version of a row that the call being repeated was seen to make, or nil. For a new row, key
// is "", and it is the first of the call's new rows that is not yet stored.
func (c *call) recordedRow(t *Table, key string) *Row {
	if c.event == nil {
		return nil
	}
	rows := c.recordedIn(t)
	for key == "" && len(rows.unstored) > 0 {
		next := rows.unstored[0]
		if c.State.Row(t, next) == nil {
			return rows.byKey[next]
		}
		rows.unstored = rows.unstored[1:]
	}
	return rows.byKey[key]
}

func (c *call) recordedIn(t *Table) *recordedRows {
	if rows := c.recorded[t]; rows != nil {
		return rows
	}
	rows := &recordedRows{byKey: map[string]*Row{}}
	for _, change := range c.event.Changes {
		if change.Table != t {
			continue
		}
		if _, seen := rows.byKey[change.Key]; !seen {
			rows.byKey[change.Key] = change.Row
		}
		if change.Created {
			rows.unstored = append(rows.unstored, change.Key)
		}
	}
	if c.recorded == nil {
		c.recorded = map[*Table]*recordedRows{}
	}
	c.recorded[t] = rows
	return rows
}
