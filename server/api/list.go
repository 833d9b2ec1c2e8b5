package api

// List is one page of a collection, sorted by namespace and name.
type List[T any] struct {
	Items []T `json:"items"`
	// Continue asks for the next page as the query parameter continue. It is empty on the last.
	Continue string `json:"continue"`
}
