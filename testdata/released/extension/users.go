package main

import (
	"encoding/json"
	"net/http"
	"strconv"
)

type user struct {
	ID    int    `json:"id"`
	Email string `json:"email"`
}

// newUsers is the mock that is judged. It has a fault to find: it forgets to delete.
func newUsers() http.Handler {
	users := map[string]user{}
	reply := func(w http.ResponseWriter, status int, body any) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(body)
	}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /api/users", func(w http.ResponseWriter, r *http.Request) {
		u := user{ID: len(users) + 1}
		_ = json.NewDecoder(r.Body).Decode(&u)
		users[strconv.Itoa(u.ID)] = u
		reply(w, http.StatusCreated, u)
	})
	mux.HandleFunc("GET /api/users/{id}", func(w http.ResponseWriter, r *http.Request) {
		if u, found := users[r.PathValue("id")]; found {
			reply(w, http.StatusOK, u)
		} else {
			w.WriteHeader(http.StatusNotFound)
		}
	})
	mux.HandleFunc("DELETE /api/users/{id}", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	return mux
}
