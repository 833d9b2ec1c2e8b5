package aws

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"

	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// paginator is any of the SDK's.
type paginator[Page, Options any] interface {
	HasMorePages() bool
	NextPage(context.Context, ...func(*Options)) (Page, error)
}

// pages reads every page.
func pages[Page, Options, T any](ctx context.Context, p paginator[Page, Options], of func(Page) []T) ([]T, error) {
	var all []T
	for p.HasMorePages() {
		page, err := p.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		all = append(all, of(page)...)
	}
	return all, nil
}

// together runs the tasks at once, waits for all, and returns the error of the first that has one.
func together(ctx context.Context, tasks ...func(context.Context) error) error {
	return each(tasks, func(task func(context.Context) error) error { return task(ctx) })
}

// each is together for one task over many values.
func each[T any](values []T, task func(T) error) error {
	errs := make([]error, len(values))
	var tasks sync.WaitGroup
	for i, value := range values {
		tasks.Go(func() {
			defer func() {
				if cause := recover(); cause != nil { // a reply that lacks a part must not end the process
					errs[i] = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
				}
			}()
			errs[i] = task(value)
		})
	}
	tasks.Wait()
	return cmp.Or(errs...)
}

func filter(name string, values ...string) []ec2types.Filter {
	return []ec2types.Filter{{Name: &name, Values: values}}
}

// optional is nil for the empty string, which AWS would refuse.
func optional(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}

func where[T any](values []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(values), func(v T) bool { return !keep(v) })
}

func mapped[T, U any](values []T, f func(T) U) []U {
	var results []U
	for _, v := range values {
		results = append(results, f(v))
	}
	return results
}

// union returns the values in order of first appearance.
func union[T comparable](lists ...[]T) []T {
	var all []T
	for _, v := range slices.Concat(lists...) {
		if !slices.Contains(all, v) {
			all = append(all, v)
		}
	}
	return all
}
