package azure

import (
	"context"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// Azure allows two writes of managed identities a second in a subscription, and one in four seconds
// to each identity, its credentials included. The margin is for requests that bunch on their way.
const (
	subscriptionInterval = 530 * time.Millisecond
	identityInterval     = 4 * time.Second
)

// identityLimits keeps those limits, however many HCIs and credentials use a subscription.
type identityLimits struct {
	perSubscription, perIdentity time.Duration

	subscriptions sync.Map // of *rate.Limiter
	identities    sync.Map // of a channel that is full while the identity is busy or resting
}

// enter waits until the resource at a path may be written. Leave is called once Azure has replied.
func (l *identityLimits) enter(ctx context.Context, path string) (leave func(), err error) {
	identity := strings.ToLower(topOf(path))
	if !same(typeOf(identity), typeIdentity) {
		return func() {}, nil
	}
	stored, _ := l.identities.LoadOrStore(identity, make(chan struct{}, 1))
	busy := stored.(chan struct{})
	select {
	case busy <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	limiter, _ := l.subscriptions.LoadOrStore(subscriptionOf(identity), rate.NewLimiter(rate.Every(l.perSubscription), 1))
	turn := limiter.(*rate.Limiter).Reserve()
	if err := sleep(ctx, turn.Delay()); err != nil {
		turn.Cancel()
		<-busy
		return nil, err
	}
	return func() { time.AfterFunc(l.perIdentity, func() { <-busy }) }, nil
}

func sleep(ctx context.Context, d time.Duration) error {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}
