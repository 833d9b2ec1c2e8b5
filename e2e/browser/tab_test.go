package browser_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/berth-hcp/berth/e2e/sandbox"
	"github.com/berth-hcp/berth/e2e/sandbox/tools"
)

// A tab is a browser with one user in it. Its test fails on any script error or breach of the content security policy.
type tab struct {
	t         *testing.T
	ctx       context.Context
	base      string
	downloads string
	loads     atomic.Int32
}

func newTab(t *testing.T, base string) *tab {
	t.Helper()
	path, err := tools.Chromium()
	sandbox.Must(t, err)
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("hide-scrollbars", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"),
	})
	b := &tab{t: t, base: base, downloads: t.TempDir()}
	// Not the test's context, which ends before a failed test can say what the page showed.
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, closeTab := chromedp.NewContext(allocator, chromedp.WithListener(b.notice))
	t.Cleanup(closeTab)
	b.ctx = ctx
	sandbox.Must(t, chromedp.Do(ctx, chromedp.EmulateViewport(desktopWidth, desktopHeight)))
	_, err = chromedp.CallBrowser(ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: b.downloads,
	})
	sandbox.Must(t, err)
	t.Cleanup(b.explainFailure)
	return b
}

func (b *tab) notice(event any) {
	switch e := event.(type) {
	case *page.EventFrameNavigated:
		b.loads.Add(1)
	case *runtime.EventExceptionThrown:
		b.t.Errorf("script error: %s %+v", e.ExceptionDetails.Text, e.ExceptionDetails.Exception)
	case *log.EventEntryAdded:
		// The browser logs every reply with an error status too, such as a form that is refused.
		if e.Entry.Level == "error" && (e.Entry.Source != "network" || strings.Contains(e.Entry.URL, "/static/")) {
			b.t.Errorf("the browser logged: %s %s", e.Entry.Text, e.Entry.URL)
		}
	}
}

func (b *tab) explainFailure() {
	if b.t.Failed() {
		text, _ := evaluate[string](b, `location.href + "\n" + document.body.innerText`)
		b.t.Logf("The page was %s", text)
	}
}

// signIn opens a path of the console in a new browser, by way of the identity provider's own page.
func signIn(t *testing.T, w *sandbox.World, user sandbox.User, path string) *tab {
	t.Helper()
	b := newTab(t, w.Berth.URL)
	b.signIn(user, path)
	return b
}

func (b *tab) signIn(user sandbox.User, path string) {
	b.t.Helper()
	b.load(path)
	b.see("Sign in to the Berth sandbox")
	if link := fmt.Sprintf(`document.getElementById(%s)`, quote("login-"+user.Name)); read[bool](b, "!!"+link) {
		b.do(chromedp.Click(chromedp.JSPath(link)))
	} else { // the page lists only the default logins
		b.do(chromedp.Navigate(read[string](b, "location.href") + "&login=" + url.QueryEscape(user.Name)))
	}
	b.await(`!!document.querySelector(".masthead") && document.readyState === "complete"`)
	b.loads.Store(0)
}

func (b *tab) load(path string) {
	b.t.Helper()
	b.do(chromedp.Navigate(b.base + path))
}

func (b *tab) neverReloaded() {
	b.t.Helper()
	if n := b.loads.Load(); n > 0 {
		b.t.Errorf("the page was loaded %d times after signing in", n)
	}
}

func (b *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, time.Minute)
	defer cancel()
	sandbox.Must(b.t, chromedp.Do(ctx, actions...))
}

func evaluate[T any](b *tab, expression string) (T, error) {
	ctx, cancel := context.WithTimeout(b.ctx, time.Minute)
	defer cancel()
	return chromedp.Run(ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

func read[T any](b *tab, expression string) T {
	b.t.Helper()
	value, err := evaluate[T](b, expression)
	sandbox.Must(b.t, err)
	return value
}

// await waits until an expression is true and no visit is under way.
func (b *tab) await(expression string) {
	b.t.Helper()
	sandbox.Eventually(b.t, func() error {
		ok, err := evaluate[bool](b, `!document.documentElement.hasAttribute("data-loading") && Boolean(`+expression+`)`)
		if err == nil && !ok {
			return fmt.Errorf("never true: %s", expression)
		}
		return err
	})
}

func (b *tab) expect(expression, want string) {
	b.t.Helper()
	if got := read[string](b, "String("+expression+")"); got != want {
		b.t.Errorf("%s is %q, want %q", expression, got, want)
	}
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}
