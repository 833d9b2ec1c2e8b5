package console

// A route is one address. The stream calls watch after every change on the hub, so that must be
// cheap: it is get itself, or less where get asks a cloud, or nil where nothing can change.
type route struct {
	pattern          string
	get, post, watch handler
}

func (c *Console) pages() []route {
	return []route{}
}
