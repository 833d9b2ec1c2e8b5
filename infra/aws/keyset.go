package aws

import (
	"context"
	"path"

	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// keySet reports whether a cluster's keys are at an issuer. HyperShift removes them last of all when it deletes one.
func (s *session) keySet(ctx context.Context, issuer string) (published, known bool) {
	bucket, region := issuerBucket(issuer)
	if bucket == "" {
		return false, false
	}
	in := &s3.HeadObjectInput{Bucket: &bucket, Key: new(path.Base(issuer) + "/openid/v1/jwks")}
	_, err := s.s3.HeadObject(ctx, in, func(o *s3.Options) { o.Region = region })
	if isDenied(err) { // a published key set is public, or STS could not read it
		_, err = s.s3.HeadObject(ctx, in, func(o *s3.Options) { o.Region, o.Credentials = region, nil })
	}
	return err == nil, err == nil || isDenied(err) || isNotFound(err)
}

// readKeySet asks only where the answer matters, which is after a lease.
func (l *look) readKeySet(ctx context.Context) error {
	if l.LeasedSince.IsZero() {
		return nil
	}
	l.keysPublished, _ = l.keySet(ctx, l.record.IssuerURL)
	return nil
}

// readOtherKeySet finds a cluster that has no machines in this region.
func (l *look) readOtherKeySet(ctx context.Context) error {
	l.keysElsewhere, _ = l.keySet(ctx, l.otherIssuer())
	return nil
}
