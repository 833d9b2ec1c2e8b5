package sandbox

import (
	"slices"
	"strings"
	"sync"
)

// logBuffer is a log that can be read while it is written.
type logBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *logBuffer) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *logBuffer) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// lastLines returns the last screenful of the lines that hold word.
func (l *logBuffer) lastLines(word string) string {
	lines := slices.DeleteFunc(slices.Collect(strings.Lines(l.String())), func(line string) bool { return !strings.Contains(line, word) })
	return strings.Join(lines[max(0, len(lines)-60):], "")
}
