package browser_test

import (
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/berth-hcp/berth/e2e/sandbox"
)

const desktopWidth, desktopHeight, phoneWidth, phoneHeight = 1440, 900, 375, 740

// flaws lists what must be true of every page, and is not.
const flaws = `[
	document.documentElement.scrollWidth > innerWidth && "it scrolls sideways",
	document.querySelectorAll("h1").length !== 1 && "it has not exactly one h1",
	...[...document.querySelectorAll("[id]")].filter(e => document.getElementById(e.id) !== e).map(e => "two elements are #" + e.id),
	...[...document.querySelectorAll("use")].filter(e => !document.querySelector(e.href.baseVal)).map(e => "there is no " + e.href.baseVal),
	...[...document.querySelectorAll("input:not([type=hidden]), select, textarea")].filter(e => !e.labels.length && !e.ariaLabel).map(e => e.name + " has no label"),
	...[...document.querySelectorAll("a, button:not([aria-hidden])")].filter(e => !e.textContent.trim() && !e.ariaLabel).map(e => e.outerHTML + " has no name"),
].filter(Boolean)`

// look checks the page at desktop and phone width, and saves pictures of it if asked to.
func (b *tab) look(name string) {
	b.t.Helper()
	b.see(banner)
	b.inspect(name, "light", "light")
	if os.Getenv("BERTH_SCREENSHOTS") != "" {
		b.inspect(name, "dark", "dark")
	}
	b.do(chromedp.EmulateViewport(phoneWidth, phoneHeight))
	b.inspect(name, "phone", "light")
	b.do(chromedp.EmulateViewport(desktopWidth, desktopHeight))
}

func (b *tab) inspect(name, variant, scheme string) {
	b.t.Helper()
	b.prefer(scheme)
	for _, flaw := range read[[]string](b, flaws) {
		b.t.Errorf("%s (%s): %s", name, variant, flaw)
	}
	dir := os.Getenv("BERTH_SCREENSHOTS")
	if dir == "" {
		return
	}
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, 0, 0))
	read[bool](b, `scrollTo(0, 0), true`)
	picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
	sandbox.Must(b.t, err)
	sandbox.Must(b.t, os.MkdirAll(dir, 0o755))
	sandbox.Must(b.t, os.WriteFile(filepath.Join(dir, name+"-"+variant+".png"), picture, 0o644))
}

// prefer sets the system's colour scheme.
func (b *tab) prefer(scheme string) {
	b.t.Helper()
	call(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
		{Name: "prefers-color-scheme", Value: scheme},
		{Name: "prefers-reduced-motion", Value: "reduce"}, // with no GPU, a spinner costs a core
	}})
}
