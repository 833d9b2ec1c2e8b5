package standin_test

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	corev1 "k8s.io/api/core/v1"

	"github.com/berth-hcp/berth/e2e/sandbox"
	"github.com/berth-hcp/berth/e2e/sandbox/hub"
	"github.com/berth-hcp/berth/e2e/sandbox/standin"
)

func (s *site) wantInCloud(want map[string]int) {
	s.t.Helper()
	got, err := s.account.Counts(s.t.Context())
	sandbox.Must(s.t, err)
	for kind, n := range want {
		if got[kind] != n {
			s.t.Errorf("the account has %d of kind %s, want %d", got[kind], kind, n)
		}
	}
}

func (s *site) wantOIDCDocuments(want int) {
	s.t.Helper()
	api := s3.NewFromConfig(s.account.Config(hub.OIDCRegion))
	out, err := api.ListObjectsV2(s.t.Context(), &s3.ListObjectsV2Input{Bucket: new(hub.OIDCBucket), Prefix: new(s.Name + "/")})
	sandbox.Must(s.t, err)
	if len(out.Contents) != want {
		s.t.Errorf("%d OIDC documents are published, want %d", len(out.Contents), want)
	}
}

func TestASoundClusterRunsAndLeavesThingsBehind(t *testing.T) {
	t.Parallel()
	s := builtSite(t)
	sandbox.Must(t, s.account.CreateBucket(t.Context(), hub.OIDCRegion, hub.OIDCBucket))
	hc := s.launch()
	s.await(hc, "ClusterVersionAvailable", "True", "")
	if tags := hc.Spec.Platform.AWS.ResourceTags; hc.Spec.ClusterID == "" || len(tags) != 1 || tags[0].Key != "kubernetes.io/cluster/"+s.Name {
		t.Errorf("got clusterID %q and tags %v", hc.Spec.ClusterID, tags)
	}
	kubeconfig := &corev1.Secret{ObjectMeta: s.named(hc.Status.KubeConfig.Name)}
	s.mustExist(kubeconfig)
	if !strings.Contains(string(kubeconfig.Data["kubeconfig"]), hc.Status.ControlPlaneEndpoint.Host) {
		t.Errorf("the kubeconfig does not name %s", hc.Status.ControlPlaneEndpoint.Host)
	}
	s.wantInCloud(map[string]int{"instance": 2})
	s.wantOIDCDocuments(2)

	s.patch(s.pool(), `{"spec":{"replicas":3}}`)
	s.await(s.pool(), "Ready", "True", "")
	s.wantInCloud(map[string]int{"instance": 3})

	s.await(s.managed(), "ManagedClusterConditionAvailable", "True", "")
	s.remove(s.managed())
	s.remove(hc)
	if got := standIns.TeardownOf(s.Name); got != (standin.Teardown{DetachedFirst: true, IAMIntact: true, SecretsIntact: true}) {
		t.Errorf("an orderly teardown was recorded as %+v", got)
	}
	sandbox.AwaitGone(t, theHub.Client, s.pool())
	sandbox.AwaitGone(t, theHub.Client, kubeconfig)
	sandbox.AwaitGone(t, theHub.Client, &corev1.Secret{ObjectMeta: s.named("pull")})
	s.mustExist(&corev1.Secret{ObjectMeta: s.named("etcd")}) // it has only one of the two labels
	s.wantOIDCDocuments(0)
	s.wantInCloud(map[string]int{
		"instance": 1, "volume": 2, "load-balancer": 1, "classic-load-balancer": 1, "target-group": 1,
		"security-group": 2, "record": 2, "bucket": 2,
	})
}

func TestOneWrongValueKeepsAClusterUnavailable(t *testing.T) {
	t.Parallel()
	const network, zones, identity = "AWSDefaultSecurityGroupCreated", "ValidHostedControlPlaneConfiguration", "ValidAWSIdentityProvider"
	for name, tc := range map[string]struct {
		spoil              func(*site)
		condition, mention string
	}{
		"unknown VPC":             {func(s *site) { s.VPC = "vpc-00000000000000000" }, network, "vpc-00000000000000000"},
		"subnet of another VPC":   {func(s *site) { _, s.Subnet = s.newVPC() }, network, "is in vpc-"},
		"subnet of another zone":  {func(s *site) { s.Zone = "us-east-1b" }, network, "not us-east-1b"},
		"wrong machine network":   {func(s *site) { s.MachineNetwork = "10.1.0.0/16" }, network, "outside the machine network"},
		"overlapping networks":    {func(s *site) { s.MachineNetwork = "10.133.0.0/16" }, "ValidConfiguration", "overlap"},
		"private zone as public":  {func(s *site) { s.PublicZone = s.PrivateZone }, zones, "is not public"},
		"misnamed private zone":   {func(s *site) { s.PrivateZone = s.newPrivateZone("finch.example.com", s.VPC) }, zones, "not a private zone named"},
		"another bucket's issuer": {func(s *site) { s.Issuer = "oidc.example.com/" + s.Name }, "ValidOIDCConfiguration", "keys are published at"},
		"unknown role":            {func(s *site) { s.Roles["storageARN"] += "2" }, identity, "NoSuchEntity"},
		"swapped roles":           {func(s *site) { s.Roles["storageARN"] = s.Roles["networkARN"] }, identity, "does not trust"},
		"ingress lacks a zone": {
			func(s *site) { s.denyZone("ingressARN", s.PrivateZone) }, identity, "may not call route53:ChangeResourceRecordSets",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := builtSite(t)
			tc.spoil(s)
			hc := s.launch()
			s.await(hc, tc.condition, "False", tc.mention)
			s.await(hc, "Available", "False", "")
		})
	}
}

func TestLaterDamageShowsUntilItIsMended(t *testing.T) {
	t.Parallel()
	s := builtSite(t)
	hc := s.launch()
	s.await(hc, "Available", "True", "")

	s.trust("imageRegistryARN", subjects["imageRegistryARN"][0])
	standIns.Recheck(s.Name)
	s.await(hc, "Available", "False", "does not trust system:serviceaccount:openshift-image-registry:registry")

	s.trust("imageRegistryARN", subjects["imageRegistryARN"]...)
	s.await(hc, "Available", "True", "")
}

func TestAPoolNeedsItsInstanceProfile(t *testing.T) {
	t.Parallel()
	s := builtSite(t)
	s.Profile = "unknown"
	s.launch()
	s.await(s.pool(), "AllMachinesReady", "False", "instance profile unknown")
	s.wantInCloud(map[string]int{"instance": 0})
}

func TestADisorderlyTeardownIsRecorded(t *testing.T) {
	t.Parallel()
	s := builtSite(t)
	hc := s.launch()
	s.await(s.managed(), "ManagedClusterJoined", "True", "")
	release := standIns.HoldTerminating(s.Name)
	sandbox.Must(t, theHub.Client.Delete(t.Context(), hc))
	s.await(hc, "CloudResourcesDestroyed", "False", "")
	s.ok(s.iam.DeleteOpenIDConnectProvider(t.Context(), &iam.DeleteOpenIDConnectProviderInput{OpenIDConnectProviderArn: new(s.provider())}))
	s.mustExist(hc)

	release()
	sandbox.AwaitGone(t, theHub.Client, hc)
	if got := standIns.TeardownOf(s.Name); got != (standin.Teardown{SecretsIntact: true}) {
		t.Errorf("got %+v", got)
	}
	sandbox.AwaitGone(t, theHub.Client, s.managed())
}

func TestAClusterElsewhereStillNeedsItsSecrets(t *testing.T) {
	t.Parallel()
	s := madeUpSite(t)
	s.Roles["controlPlaneOperatorARN"] = "arn:aws:iam::123456789012:role/made-up"
	hc := s.launch()
	s.await(hc, "Available", "False", "no account")
	standIns.Elsewhere(s.Name)
	s.await(hc, "Available", "True", "")
	s.patch(&corev1.Secret{ObjectMeta: s.named("etcd")}, `{"stringData":{"key":"short"}}`)
	s.await(hc, "Available", "False", "key of Secret etcd")
}

func TestAnUpgradeWaitsWhilePaused(t *testing.T) {
	t.Parallel()
	s := elsewhereSite(t)
	hc := s.launch()
	s.await(hc, "ClusterVersionAvailable", "True", "")
	offered := hc.Status.Version.AvailableUpdates[0]

	s.patch(hc, `{"spec":{"pausedUntil":"true","release":{"image":"`+offered.Image+`"}}}`)
	s.await(hc, "ReconciliationActive", "False", "")
	if history := hc.Status.Version.History; len(history) != 1 {
		t.Errorf("while paused, the history became %+v", history)
	}

	s.patch(hc, `{"spec":{"pausedUntil":null}}`)
	s.await(hc, "Progressing", "False", "")
	if history := hc.Status.Version.History; len(history) != 2 || history[0].Version != offered.Version || history[0].State != "Completed" {
		t.Errorf("got history %+v", history)
	}
}
