package serve

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/stages/step"
)

// The headers that say how far an answer is vouched for. There is one of the second for each reason.
const (
	gradeHeader       = "Fidelity-Grade"
	gradeReasonHeader = "Fidelity-Grade-Reason"
)

// longestReason bounds a reason in a header, since it may repeat a name that the client chose.
const longestReason = 240

func (s *Server) addGrade(header http.Header, answer *step.Answer) {
	if answer.Grade == "" {
		return
	}
	header.Set(gradeHeader, string(answer.Grade))
	for _, reason := range answer.Doubts {
		ascii := strconv.QuoteToASCII(s.conceal.Text(reason))
		ascii = strings.ReplaceAll(ascii[1:len(ascii)-1], `\"`, `"`)
		if len(ascii) > longestReason {
			ascii = ascii[:longestReason] + "..."
		}
		header.Add(gradeReasonHeader, ascii)
	}
}
