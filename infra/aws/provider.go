package aws

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	iamtypes "github.com/aws/aws-sdk-go-v2/service/iam/types"

	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

var audiences = []string{"openshift", "sts.amazonaws.com"}

// s3Thumbprint is the one that the hypershift CLI gives. IAM ignores it for an issuer on S3.
const s3Thumbprint = "A9D53002E97E00E043244F3D170D6F4C414104FD"

// resolveIssuer settles the OIDC issuer, which the roles trust and so cannot change later.
func (l *look) resolveIssuer() {
	const name = "OIDC bucket"
	var hosts string
	if l.Host.OIDCBucket != "" && l.Host.OIDCRegion != "" {
		hosts = issuerURL(l.Host.OIDCBucket, l.Host.OIDCRegion, l.id)
	}
	wanted := cmp.Or(l.supplied.IssuerURL, hosts)
	l.record.IssuerURL = cmp.Or(l.record.IssuerURL, wanted)
	bucket, _ := issuerBucket(l.record.IssuerURL)
	l.layout.OIDCBucket = cmp.Or(bucket, l.Host.OIDCBucket, l.before.OIDCBucket)
	switch issuer := l.record.IssuerURL; {
	case issuer == "":
		l.fail(name, &infra.Problem{
			Reason: reasonOIDCBucket, Cause: "The hosting cluster has no S3 bucket for OIDC documents.",
			Remedy: "Give HyperShift one; it then appears in the ConfigMap kube-public/oidc-storage-provider-s3-config.",
		})
	case l.supplied.IssuerURL != "" && wanted != issuer:
		l.refuseSupplied("issuerURL", "This HCI's roles trust the issuer %s, which cannot be changed.", issuer)
	case wanted != "" && wanted != issuer && !l.InUse:
		l.fail(name, &infra.Problem{
			Reason: reasonOIDCBucket, Cause: fmt.Sprintf("This HCI's roles trust %s, but the hosting cluster now publishes at %s.", issuer, wanted),
			Remedy: "Give HyperShift its former bucket, or replace the HCI.",
		})
	default:
		l.pass(name, "Clusters publish their keys at %s.", issuer)
	}
}

func (l *look) issuerName() string { return strings.TrimPrefix(l.record.IssuerURL, "https://") }

func (l *look) providerARN() string {
	return l.partition.arn("iam", l.account, "oidc-provider/"+l.issuerName())
}

func (l *look) readProvider(ctx context.Context) error {
	if l.record.IssuerURL == "" {
		return nil
	}
	arn, answered := l.providerARN(), false
	err := l.ifAllowed(func(ctx context.Context) error {
		out, err := l.iam.GetOpenIDConnectProvider(ctx, &iam.GetOpenIDConnectProviderInput{OpenIDConnectProviderArn: &arn})
		if answered = !isDenied(err); err == nil {
			l.provider = found[[]string]{item{id: arn, tags: tagsFromIAM(out.Tags)}, out.ClientIDList}
		}
		return ignoreNotFound(err)
	})(ctx)
	if err != nil || answered {
		return err
	}
	arns, err := l.listProviders(ctx)
	if slices.Contains(arns, arn) {
		l.provider = found[[]string]{item{id: arn}, audiences}
	}
	return err
}

func (s *session) listProviders(ctx context.Context) ([]string, error) {
	out, err := s.iam.ListOpenIDConnectProviders(ctx, &iam.ListOpenIDConnectProvidersInput{})
	if err != nil {
		return nil, err
	}
	return mapped(out.OpenIDConnectProviderList, func(p iamtypes.OpenIDConnectProviderListEntry) string { return sdk.ToString(p.Arn) }), nil
}

func (l *look) drawProvider() *infra.Node {
	arn := l.providerARN()
	// Supplied roles trust it, so it must outlive the HCI as they do.
	trusted := l.values.RolesRef != v1alpha1.AWSRoles{}
	supplied := l.provider.id != "" && (trusted || l.supplied.IssuerURL != "" && !l.holds(l.provider.item))
	n := l.place(l.provider.item, &infra.Node{
		Kind: kindProvider, Name: l.issuerName(), Group: v1alpha1.GroupIdentity, Supplied: supplied,
		Create: func(ctx context.Context) (string, error) {
			in := &iam.CreateOpenIDConnectProviderInput{Url: &l.record.IssuerURL, ClientIDList: audiences, Tags: l.newTags(nil).iam()}
			if bucket, _ := issuerBucket(l.record.IssuerURL); bucket != "" {
				in.ThumbprintList = []string{s3Thumbprint}
			}
			out, err := l.iam.CreateOpenIDConnectProvider(ctx, in)
			if err != nil {
				return "", err
			}
			return sdk.ToString(out.OpenIDConnectProviderArn), nil
		},
		Delete: func(ctx context.Context) error {
			return gone(l.iam.DeleteOpenIDConnectProvider(ctx, &iam.DeleteOpenIDConnectProviderInput{OpenIDConnectProviderArn: &arn}))
		},
	})
	if n.Supplied {
		if !slices.Contains(l.provider.is, audiences[0]) {
			l.refuseSupplied("issuerURL", "The OIDC provider %s does not accept the audience %s.", arn, audiences[0])
		}
		return n
	}
	l.keepTags(n, l.provider.tags, nil, retagWith(
		func(ctx context.Context, _ string, set tags) error {
			return done(l.iam.TagOpenIDConnectProvider(ctx, &iam.TagOpenIDConnectProviderInput{OpenIDConnectProviderArn: &arn, Tags: set.iam()}))
		},
		func(ctx context.Context, _ string, keys []string) error {
			return done(l.iam.UntagOpenIDConnectProvider(ctx, &iam.UntagOpenIDConnectProviderInput{OpenIDConnectProviderArn: &arn, TagKeys: keys}))
		}))
	for _, audience := range audiences {
		l.require(n, n.Missing() || slices.Contains(l.provider.is, audience), "It does not accept the audience "+audience+".", func(ctx context.Context) error {
			return done(l.iam.AddClientIDToOpenIDConnectProvider(ctx, &iam.AddClientIDToOpenIDConnectProviderInput{OpenIDConnectProviderArn: &arn, ClientID: &audience}))
		})
	}
	return n
}
