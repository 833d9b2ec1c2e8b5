// Package static holds the console's style sheet, scripts and icons. They are served under a
// digest of their content, so a browser keeps them for good and never mixes two releases.
package static

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strings"
	"sync"
)

// Prefix is the path that Handler answers under.
const Prefix = "/static/"

// StyleSheet is the name under which the files of css/ are served as one.
const StyleSheet = "berth.css"

//go:embed css js favicon.svg
var files embed.FS

// Icons is an SVG element with one symbol for each icon, for a page to hold inline.
//
//go:embed icons.svg
var Icons string

type asset struct{ plain, gzipped []byte }

type bundle struct {
	version string
	assets  map[string]asset
}

var load = sync.OnceValue(func() bundle {
	sum := sha256.New()
	sum.Write([]byte(Icons))
	contents := map[string][]byte{}
	// Walking and reading embedded files cannot fail.
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, _ error) error {
		if entry.IsDir() {
			return nil
		}
		content, _ := files.ReadFile(name)
		sum.Write(content)
		if path.Ext(name) == ".css" {
			name = StyleSheet
		}
		contents[name] = append(contents[name], content...)
		return nil
	})
	b := bundle{version: hex.EncodeToString(sum.Sum(nil)[:6]), assets: map[string]asset{}}
	for name, content := range contents {
		b.assets[name] = asset{plain: content, gzipped: compress(content)}
	}
	return b
})

func compress(content []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(content) // a buffer takes every write
	_ = w.Close()
	return out.Bytes()
}

// Version changes whenever any asset does.
func Version() string { return load().version }

// URL is the address of an asset, such as "js/main.js".
func URL(name string) string { return Prefix + Version() + "/" + name }

// Handler answers requests for the addresses that URL gives.
func Handler() http.Handler { return http.HandlerFunc(serve) }

func serve(w http.ResponseWriter, r *http.Request) {
	version, name, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, Prefix), "/")
	a, ok := load().assets[name]
	if !ok {
		http.NotFound(w, r)
		return
	}
	header := w.Header()
	header.Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
	header.Add("Vary", "Accept-Encoding")
	header.Set("Cache-Control", "public, max-age=31536000, immutable")
	if version != Version() {
		// During an upgrade, a page of one release may ask a replica of another.
		header.Set("Cache-Control", "no-store")
	}
	body := a.plain
	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		header.Set("Content-Encoding", "gzip")
		body = a.gzipped
	}
	_, _ = w.Write(body)
}
