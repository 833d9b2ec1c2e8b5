package awscloud_test

import (
	"io"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/berth-hcp/berth/e2e/sandbox/awscloud"
)

func (s *site) bucket(name string) *string {
	must(0, s.CreateBucket(s.ctx, s.region, *s.unique(name)))
	return s.unique(name)
}

func TestS3(t *testing.T) {
	cases{
		"buckets are listed by prefix": func(s *site) {
			s.bucket("wren-registry")
			s.bucket("finch-registry")
			found := must(s.s3.ListBuckets(s.ctx, &s3.ListBucketsInput{Prefix: new("wren-")})).Buckets
			s.want([]any{len(found), *found[0].BucketRegion}, []any{1, "us-east-1"})
		},
		"a bucket answers its owner, in its region": func(s *site) {
			in := &s3.ListObjectsV2Input{Bucket: s.bucket("registry")}
			s.want(code(newSite(s.t).s3.ListObjectsV2(s.ctx, in)), "AccessDenied")
			s.want(code(s.as(s.Key, "us-east-2").s3.ListObjectsV2(s.ctx, in)), "PermanentRedirect")
		},
		"an object comes back as it was put": func(s *site) {
			bucket, key := s.bucket("oidc"), new("wren/.well-known/a b+c")
			s.want(code(s.s3.HeadObject(s.ctx, &s3.HeadObjectInput{Bucket: bucket, Key: key})), "NotFound")
			must(s.s3.PutObject(s.ctx, &s3.PutObjectInput{Bucket: bucket, Key: key, Body: strings.NewReader("keys")}))
			s.want(*must(s.s3.HeadObject(s.ctx, &s3.HeadObjectInput{Bucket: bucket, Key: key})).ContentLength, int64(4))
			s.want(string(must(io.ReadAll(must(s.s3.GetObject(s.ctx, &s3.GetObjectInput{Bucket: bucket, Key: key})).Body))), "keys")
		},
		"a versioned bucket is emptied page by page": func(s *site) {
			bucket := s.bucket("registry")
			must(s.s3.PutBucketVersioning(s.ctx, &s3.PutBucketVersioningInput{Bucket: bucket, VersioningConfiguration: &types.VersioningConfiguration{Status: "Enabled"}}))
			for _, key := range []string{"a", "a", "b", "c", "c"} {
				must(s.s3.PutObject(s.ctx, &s3.PutObjectInput{Bucket: bucket, Key: &key, Body: strings.NewReader("layer")}))
			}
			s.want(code(s.s3.DeleteBucket(s.ctx, &s3.DeleteBucketInput{Bucket: bucket})), "BucketNotEmpty")
			s.Inject(awscloud.SmallPages(2))
			for pages := s3.NewListObjectVersionsPaginator(s.s3, &s3.ListObjectVersionsInput{Bucket: bucket}); pages.HasMorePages(); {
				var batch types.Delete
				for _, v := range must(pages.NextPage(s.ctx)).Versions {
					batch.Objects = append(batch.Objects, types.ObjectIdentifier{Key: v.Key, VersionId: v.VersionId})
				}
				s.want(len(batch.Objects) <= 2, true)
				must(s.s3.DeleteObjects(s.ctx, &s3.DeleteObjectsInput{Bucket: bucket, Delete: &batch}))
			}
			must(s.s3.DeleteBucket(s.ctx, &s3.DeleteBucketInput{Bucket: bucket}))
		},
	}.run(t)
}
