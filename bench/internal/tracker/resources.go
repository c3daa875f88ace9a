package tracker

// A User is a person to whom tickets are assigned.
type User struct {
	ID        string   `json:"id"`
	Login     string   `json:"login"`
	Name      string   `json:"name"`
	Email     string   `json:"email"`
	Settings  Settings `json:"settings"`
	CreatedAt string   `json:"created_at"`
}

// Settings are a user's preferences.
type Settings struct {
	TimeZone string `json:"time_zone"`
	Digest   bool   `json:"digest"`
}

// A Project groups tickets.
type Project struct {
	ID        int    `json:"id"`
	Name      string `json:"name"`
	Summary   string `json:"summary"`
	Archived  bool   `json:"archived"`
	CreatedAt string `json:"created_at"`
}

// Content is the part of a ticket that its author writes.
type Content struct {
	Title       string   `json:"title"`
	Description string   `json:"description"`
	Priority    string   `json:"priority"`
	Estimate    int      `json:"estimate"`
	Labels      []string `json:"labels"`
	Device      Device   `json:"device"`
}

// A Device is where a fault was seen.
type Device struct {
	Browser  string   `json:"browser"`
	System   string   `json:"system"`
	Viewport Viewport `json:"viewport"`
}

// A Viewport is a window's size.
type Viewport struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// A Draft is the body of a request that creates a ticket.
type Draft struct {
	Content
	ProjectID  int    `json:"project_id"`
	AssigneeID string `json:"assignee_id"`
}

// A Patch is the body of a request that changes a ticket. What it leaves out stays as it is.
type Patch struct {
	Title    string `json:"title,omitempty"`
	Status   string `json:"status,omitempty"`
	Priority string `json:"priority,omitempty"`
	Estimate int    `json:"estimate,omitempty"`
}

// A Ticket is a ticket as the application shows it.
type Ticket struct {
	ID  int    `json:"id"`
	URL string `json:"url"`
	Content
	Status    string   `json:"status"`
	ProjectID int      `json:"project_id"`
	Assignee  Assignee `json:"assignee"`
	CreatedAt string   `json:"created_at"`
	UpdatedAt string   `json:"updated_at"`
}

// An Assignee is the part of a user that a ticket shows.
type Assignee struct {
	ID    string `json:"id"`
	Login string `json:"login"`
	Name  string `json:"name"`
}

// A Page is one part of a list.
type Page[T any] struct {
	Items      []T `json:"items"`
	Page       int `json:"page"`
	PerPage    int `json:"per_page"`
	Total      int `json:"total"`
	TotalPages int `json:"total_pages"`
}

// A Problem is the body of an error.
type Problem struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}
