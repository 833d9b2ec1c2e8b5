package azure

import (
	"time"

	"github.com/berth-hcp/berth/infra"
)

// Hurry makes a cloud pause for milliseconds, and drops the limits on identity writes.
func Hurry(c infra.Cloud) infra.Cloud {
	quick := c.(*cloud)
	quick.pace.Pause, quick.pollEvery, quick.limits = time.Millisecond, 5*time.Millisecond, &identityLimits{}
	return quick
}
