package aws

import (
	"context"
	"regexp"
	"slices"
	"strings"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"
)

func (l *look) registryPrefix() string { return l.id + "-image-registry-" }

// readBuckets finds the buckets of the cluster's image registry. The start of a name proves nothing, since
// another infra ID can start the same: a bucket needs the cluster's tag, or no cluster's and the registry's whole name.
func (l *look) readBuckets(ctx context.Context) error {
	in := &s3.ListBucketsInput{Prefix: new(l.registryPrefix()), BucketRegion: &l.region, MaxBuckets: new(int32(1000))}
	buckets, err := pages(ctx, s3.NewListBucketsPaginator(l.s3, in), func(p *s3.ListBucketsOutput) []s3types.Bucket { return p.Buckets })
	if err != nil {
		return err
	}
	wholeName := regexp.MustCompile("^" + regexp.QuoteMeta(l.registryPrefix()+l.region) + "-[a-z0-9]+$")
	for _, bucket := range buckets {
		name := sdk.ToString(bucket.Name)
		if !strings.HasPrefix(name, l.registryPrefix()) || name == l.layout.OIDCBucket {
			continue
		}
		var t tags
		if out, err := l.s3.GetBucketTagging(ctx, &s3.GetBucketTaggingInput{Bucket: &name}); err == nil {
			t = tagsFrom(out.TagSet, func(t s3types.Tag) (*string, *string) { return t.Key, t.Value })
		} else if !isNotFound(err) {
			return err
		}
		if l.hasClusterTag(item{tags: t}) || len(t.clusters()) == 0 && wholeName.MatchString(name) {
			l.buckets = append(l.buckets, bucket)
		}
	}
	return nil
}

func (l *look) drawBuckets() {
	for _, bucket := range l.buckets {
		name := sdk.ToString(bucket.Name)
		l.leftover(kindBucket, item{id: name}, func(ctx context.Context) error {
			if err := l.emptyBucket(ctx, name); err != nil && !isNotFound(err) {
				return err
			}
			return gone(l.s3.DeleteBucket(ctx, &s3.DeleteBucketInput{Bucket: &name, ExpectedBucketOwner: &l.account}))
		}).Unexplained = !l.Explains(name, sdk.ToTime(bucket.CreationDate))
	}
}

// emptyBucket deletes the first page of versions until there is none.
func (l *look) emptyBucket(ctx context.Context, name string) error {
	for {
		page, err := l.s3.ListObjectVersions(ctx, &s3.ListObjectVersionsInput{Bucket: &name, ExpectedBucketOwner: &l.account})
		if err != nil {
			return err
		}
		objects := slices.Concat(
			mapped(page.Versions, func(v s3types.ObjectVersion) s3types.ObjectIdentifier {
				return s3types.ObjectIdentifier{Key: v.Key, VersionId: v.VersionId}
			}),
			mapped(page.DeleteMarkers, func(m s3types.DeleteMarkerEntry) s3types.ObjectIdentifier {
				return s3types.ObjectIdentifier{Key: m.Key, VersionId: m.VersionId}
			}))
		if len(objects) == 0 {
			return nil
		}
		out, err := l.s3.DeleteObjects(ctx, &s3.DeleteObjectsInput{
			Bucket: &name, ExpectedBucketOwner: &l.account, Delete: &s3types.Delete{Objects: objects, Quiet: new(true)},
		})
		if err != nil {
			return err
		}
		if len(out.Errors) > 0 {
			return l.problem("DeleteObjects", sdk.ToString(out.Errors[0].Code), sdk.ToString(out.Errors[0].Message), 0)
		}
		if !sdk.ToBool(page.IsTruncated) {
			return nil
		}
	}
}
