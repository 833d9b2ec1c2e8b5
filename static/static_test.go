package static

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func get(t *testing.T, url, encoding string) *httptest.ResponseRecorder {
	t.Helper()
	r := httptest.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	r.Header.Set("Accept-Encoding", encoding)
	w := httptest.NewRecorder()
	Handler().ServeHTTP(w, r)
	return w
}

func TestAllAssetsTogetherAreSmall(t *testing.T) {
	total := len(compress([]byte(Icons)))
	for _, a := range load().assets {
		total += len(a.gzipped)
	}
	if limit := 50 << 10; total > limit {
		t.Errorf("the assets take %d bytes compressed, over %d", total, limit)
	}
}

func TestAnAssetIsCompressedOnlyForThoseWhoAsk(t *testing.T) {
	plain, packed := get(t, URL(StyleSheet), ""), get(t, URL(StyleSheet), "br, gzip")
	reader, err := gzip.NewReader(packed.Body)
	if err != nil {
		t.Fatal(err)
	}
	unpacked, err := io.ReadAll(reader)
	if err != nil || len(unpacked) == 0 || !bytes.Equal(unpacked, plain.Body.Bytes()) {
		t.Errorf("got %d bytes unpacked and %d plain, error %v", len(unpacked), plain.Body.Len(), err)
	}
}

func TestOnlyThisReleasesAddressesAreKeptForGood(t *testing.T) {
	for url, want := range map[string]string{
		URL("js/main.js"):            "immutable",
		Prefix + "000000/js/main.js": "no-store",
	} {
		w := get(t, url, "")
		if got := w.Header().Get("Cache-Control"); w.Code != http.StatusOK || !strings.Contains(got, want) {
			t.Errorf("%s: got %d and %q, want %q", url, w.Code, got, want)
		}
	}
	if w := get(t, URL("static.go"), ""); w.Code != http.StatusNotFound {
		t.Errorf("got %d for a file that is no asset", w.Code)
	}
}
