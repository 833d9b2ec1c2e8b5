package standin

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// A look at the cloud takes some thirty calls, so it is rare while all is well.
const (
	lookAgainWhenWell   = 20 * time.Second
	lookAgainWhenBroken = 3 * time.Second
)

// findings are what is wrong with a cluster, by the condition that says so.
type findings map[hyperv1.ConditionType]error

func (f findings) add(condition hyperv1.ConditionType, errs ...error) {
	if err := errors.Join(append(errs, f[condition])...); err != nil {
		f[condition] = err
	}
}

// look is when an object was last compared with the cloud.
type look struct {
	at         time.Time
	generation int64
}

func (o *operator) check(ctx context.Context, c *cluster) findings {
	found := findings{}
	found.add(hyperv1.ValidReleaseImage, checkRelease(c.Spec.Release.Image))
	found.add(hyperv1.ReconciliationSucceeded, checkSecrets(ctx, o.cached, c))
	if err := c.checkShape(); err != nil {
		found.add(hyperv1.ValidHostedClusterConfiguration, err)
		return found
	}
	if o.lookIsDue(c) {
		c.cloudFindings = o.checkCloud(ctx, c)
		c.lastLook = look{time.Now(), c.Generation}
	}
	maps.Copy(found, c.cloudFindings)
	return found
}

func (o *operator) lookIsDue(c *cluster) bool {
	switch {
	case o.recheck.take(c.Name), c.lastLook.generation != c.Generation:
		return true
	case o.retired.get(c.accountID()):
		return false
	case len(c.cloudFindings) > 0:
		return time.Since(c.lastLook.at) > lookAgainWhenBroken
	}
	return time.Since(c.lastLook.at) > lookAgainWhenWell
}

func (c *cluster) accountID() string {
	role, _ := arn.Parse(c.Spec.Platform.AWS.RolesRef.ControlPlaneOperatorARN) // checkShape has parsed it
	return role.AccountID
}

func (o *operator) checkCloud(ctx context.Context, c *cluster) findings {
	found := findings{}
	account := o.aws.Account(c.accountID())
	switch {
	case o.elsewhere.get(c.Spec.InfraID), account == nil && o.opts.UnknownAccountsAreElsewhere:
		c.cloud = nil
	case account == nil:
		found.add(hyperv1.ValidAWSIdentityProvider, fmt.Errorf("the sandbox has no account %s", c.accountID()))
	default:
		c.cloud = newCloud(account, c.Spec.Platform.AWS.Region)
		found.add(hyperv1.ValidOIDCConfiguration, o.checkIssuer(ctx, c))
		found.add(hyperv1.ValidAWSIdentityProvider, c.checkProvider(ctx), c.checkRoles(ctx))
		found.add(hyperv1.AWSDefaultSecurityGroupCreated, c.checkNetwork(ctx))
		found.add(hyperv1.ValidHostedControlPlaneConfiguration, c.checkPublicZone(ctx), c.checkPrivateZones(ctx))
	}
	return found
}

// checkIssuer makes sure that AWS would find the cluster's keys where the operator publishes them.
func (o *operator) checkIssuer(ctx context.Context, c *cluster) error {
	if c.Spec.ServiceAccountSigningKey != nil {
		return nil
	}
	var bucket corev1.ConfigMap
	key := client.ObjectKey{Namespace: "kube-public", Name: "oidc-storage-provider-s3-config"}
	if err := o.live.Get(ctx, key, &bucket); err != nil {
		return fmt.Errorf("the operator has no OIDC bucket: %w", err)
	}
	host := bucket.Data["name"] + ".s3." + bucket.Data["region"] + ".amazonaws.com"
	if strings.HasPrefix(bucket.Data["region"], "cn-") {
		host += ".cn"
	}
	if want := "https://" + host + "/" + c.Spec.InfraID; c.Spec.IssuerURL != want {
		return fmt.Errorf("the issuer is %s, but the keys are published at %s", c.Spec.IssuerURL, want)
	}
	return nil
}
