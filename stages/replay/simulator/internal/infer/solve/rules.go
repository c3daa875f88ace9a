package solve

import "github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"

var rowsRule = decide.Rule{
	Name:    "shown-rows",
	Doc:     "this part of the answer is the rows that the call is about",
	Example: `GET /books answers {"items":[{"id":7}]}, with the books at items`,
}

var samePlaceRule = decide.Rule{
	Name:    "same-place",
	Doc:     "the value is what the row has in the same place of its main view, or had there before the write",
	Example: `each PUT /pages/7 takes "version" from 1 to 2, and then to 3`,
}

var namedCopyRule = decide.Rule{
	Name:    "named-copy",
	Doc:     "the value is a copy of one with the same name, or a related one",
	Example: `POST /notes {"title":"Tides"} answers {"title":"Tides"}`,
}

var timestampRule = decide.Rule{
	Name:    "time-of-call",
	Doc:     "the value is the time of the call, or a fixed while after it",
	Example: `POST /notes at noon answers {"created_at":"2026-03-01T12:00:00Z"}`,
}

var keyTextRule = decide.Rule{
	Name:    "key-text",
	Doc:     "on one side of a condition, the value is a text that depends on the row's key alone",
	Example: `draft 7 has the link "/?p=7", while published posts have "/tides"`,
}

var distinctiveCopyRule = decide.Rule{
	Name:    "distinctive-copy",
	Doc:     "the value is a copy of one that is too distinctive to be equal by chance",
	Example: `POST /notes {"text":"Tides"} answers {"body":"Tides"}`,
}

var encodingRule = decide.Rule{
	Name:    "base64",
	Doc:     "the value is what was sent, in base64",
	Example: `PUT /keys/a {"value":"Tides"} is read back as "VGlkZXM="`,
}

var sequenceRule = decide.Rule{
	Name:    "next-number",
	Doc:     "the value is the next number in the table, or among the rows of one parent",
	Example: `after the notes 1 and 2, POST /notes answers {"id":3}`,
}

var textRule = decide.Rule{
	Name:    "text",
	Doc:     "the value is literal text around other values, their slugs or their escapes",
	Example: `{"id":7,"title":"High Tide"} has the url "/posts/7/high-tide"`,
}

var uniqueSlugRule = decide.Rule{
	Name:    "unique-slug",
	Doc:     "the value is a slug that gets a number where another row has it",
	Example: `two posts titled "Tides" get the slugs "tides" and "tides-2"`,
}

var tokenRule = decide.Rule{
	Name:    "random-token",
	Doc:     "the value is made up at random, since each row has its own",
	Example: `POST /keys answers {"id":"key_9f3a1c7e"}, and then {"id":"key_b82d40a6"}`,
}

var constantRule = decide.Rule{
	Name:    "constant",
	Doc:     "the value is the one that every example has",
	Example: `every POST /notes answers {"state":"open"}`,
}

var anyCopyRule = decide.Rule{
	Name:    "any-copy",
	Doc:     "the value is a copy of one that was equal to it in every example",
	Example: `"rank" is 1, 5 and 2 where "level" is 1, 5 and 2`,
}

var functionRule = decide.Rule{
	Name:    "function",
	Doc:     "the value is a known function of one other value",
	Example: `{"text":"High tide"} has the "text_length" 9`,
}

var arithmeticRule = decide.Rule{
	Name:    "arithmetic",
	Doc:     "the value is the product, sum or difference of two of the row's numbers",
	Example: `{"price":4,"quantity":3} has the "total" 12`,
}

var eachRule = decide.Rule{
	Name:    "each-element",
	Doc:     "the value is an array that is made from another, element by element",
	Example: `{"tags":["sea"]} is stored as {"tags":[{"name":"sea"}]}`,
}

var partsRule = decide.Rule{
	Name:    "parts",
	Doc:     "the value is an object or a short array whose parts are solved one by one",
	Example: `DELETE /notes/7 answers {"deleted":true,"id":7}`,
}

var choiceRule = decide.Rule{
	Name:    "choice",
	Doc:     "the value goes with each of the few values of a column that it is named after",
	Example: `"status":"o" goes with "status_label":"Open", and "c" with "Closed"`,
}

var conditionRule = decide.Rule{
	Name:    "condition",
	Doc:     "one test chooses between two rules for the value",
	Example: `"closed_by" is null while "state" is "open", and is otherwise "admin"`,
}

var embeddedKeysRule = decide.Rule{
	Name:    "embedded-keys",
	Doc:     "the column holds copies of other rows, whose keys follow a rule",
	Example: `POST /books {"author":3} answers {"author":{"id":3,"name":"Ann"}}`,
}

var usualValueRule = decide.Rule{
	Name:    "usual-value",
	Doc:     "no rule fits, so the value that most examples have, or a blank one, stands in",
	Example: `"score" is 0, 17, 0 and 4, whatever was sent`,
}
