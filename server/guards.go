package server

import (
	"fmt"
	"net/http"
	"runtime/debug"
	"strings"

	"github.com/berth-hcp/berth/server/rest"
)

const (
	maxBodyBytes = 1 << 20

	contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
		"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

func (s *Server) setHeaders(next http.Handler) http.Handler {
	https := strings.HasPrefix(s.gate.Origin(), "https:")
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Cache-Control", "no-store")
		h.Set("Content-Security-Policy", contentSecurityPolicy)
		h.Set("Cross-Origin-Opener-Policy", "same-origin")
		// Not no-referrer, under which a browser hides the Origin of a form that it posts.
		h.Set("Referrer-Policy", "same-origin")
		h.Set("X-Content-Type-Options", "nosniff")
		if https {
			h.Set("Strict-Transport-Security", "max-age=31536000")
		}
		next.ServeHTTP(w, r)
	})
}

// cacheable leaves caching to a handler whose replies are the same for everyone.
func cacheable(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Del("Cache-Control")
		next.ServeHTTP(w, r)
	})
}

func (s *Server) refuseCrossSite(origins *http.CrossOriginProtection) func(http.Handler) http.Handler {
	origins.SetDenyHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.refuse(w, r, http.StatusForbidden, "This request came from another site, so Berth did nothing.")
	}))
	return origins.Handler
}

// limitBodies refuses a body that is declared too long. One of unknown length fails
// with an *http.MaxBytesError as it is read.
func (s *Server) limitBodies(next http.Handler) http.Handler {
	limited := http.MaxBytesHandler(next, maxBodyBytes)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength > maxBodyBytes {
			s.refuse(w, r, http.StatusRequestEntityTooLarge, rest.TooLarge(maxBodyBytes).Detail)
			return
		}
		limited.ServeHTTP(w, r)
	})
}

func (s *Server) recoverPanics(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer func() {
			cause := recover()
			if cause == nil {
				return
			}
			if cause != http.ErrAbortHandler { //nolint:errorlint // net/http compares it so
				noteError(r, fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
				if entryOf(r).reply.Status() == 0 {
					s.refuse(w, r, http.StatusInternalServerError, "Something went wrong in Berth. Its log has the details.")
					return
				}
			}
			// Breaking the connection keeps half a reply from passing for a whole one.
			panic(http.ErrAbortHandler)
		}()
		next.ServeHTTP(w, r)
	})
}
