package aws

import (
	"sync"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"golang.org/x/time/rate"
)

type callRate struct {
	perSecond rate.Limit
	burst     int
}

func serviceRates(service string) callRate {
	switch service {
	case route53.ServiceID:
		return callRate{4.8, 1} // never more than five in any second
	case ec2.ServiceID:
		return callRate{50, 100}
	}
	return callRate{20, 50}
}

// limiters holds one limiter for each account and service, however many HCIs and keys use it.
type limiters struct {
	rates func(service string) callRate
	all   sync.Map
}

func (l *limiters) of(account, service string) *rate.Limiter {
	r := l.rates(service)
	limiter, _ := l.all.LoadOrStore([2]string{account, service}, rate.NewLimiter(r.perSecond, r.burst))
	return limiter.(*rate.Limiter)
}
