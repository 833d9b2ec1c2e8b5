package rest

import (
	"net/http"

	"github.com/berth-hcp/berth/server/api"
)

func (a *API) verify(w http.ResponseWriter, r request) error {
	entry, err := a.use.Catalog.Verify(r.Context(), r.user, r.namespace, r.name)
	return replyEntry(w, http.StatusAccepted, entry, err)
}

func (a *API) setPaused(paused bool) handler {
	return func(w http.ResponseWriter, r request) error {
		entry, err := a.use.Catalog.SetPaused(r.Context(), r.user, r.namespace, r.name, paused)
		return replyEntry(w, http.StatusOK, entry, err)
	}
}

func (a *API) confirmRemoval(w http.ResponseWriter, r request) error {
	body, err := decode[api.RemovalConfirmation](r)
	if err != nil {
		return err
	}
	entry, err := a.use.Catalog.ConfirmRemoval(r.Context(), r.user, r.namespace, r.name, body.IDs)
	return replyEntry(w, http.StatusAccepted, entry, err)
}

func (a *API) releaseLease(w http.ResponseWriter, r request) error {
	entry, err := a.use.Catalog.Release(r.Context(), r.user, r.namespace, r.name)
	return replyEntry(w, http.StatusAccepted, entry, err)
}

func (a *API) abandon(w http.ResponseWriter, r request) error {
	remaining, err := a.use.Catalog.Abandon(r.Context(), r.user, r.namespace, r.name)
	if err != nil {
		return err
	}
	return reply(w, http.StatusAccepted, api.Abandonment{Remaining: orEmpty(remaining)})
}
