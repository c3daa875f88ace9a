package serve

// UnmatchedRules says which declarations of the rules file matched nothing.
func (s *Server) UnmatchedRules() []string {
	if s.simulator == nil {
		return nil
	}
	return s.simulator.UnmatchedRules()
}
