package aws_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/berth-hcp/berth/infra"
)

func (a *account) survey(region string) (lines []string) {
	for _, f := range must(a.cloud.Survey(a.ctx, credential(a.Key), region, infra.Host{OIDCBucket: a.oidcBucket(), OIDCRegion: a.region})) {
		lines = append(lines, fmt.Sprintf("%s: %d under %q, dated %t, live %t", f.InfraID, len(f.Resources), f.BaseDomain, !f.Since.IsZero(), f.Live))
	}
	return lines
}

func TestASurveyListsEachInfraIDAndWhetherAClusterUsesIt(t *testing.T) {
	a := newAccount(t)
	cli{}.make(a, "dev")
	a.machine(&cli{}.make(a, "dev-2").Platform.AWS.Zones[0].Subnet.ID, nil, ownedBy("dev-2")...)
	cli{}.make(a, "keyed")
	must(0, a.CreateBucket(a.ctx, a.region, a.oidcBucket()))
	must(a.s3.PutObject(a.ctx, &s3.PutObjectInput{Bucket: new(a.oidcBucket()), Key: new("keyed/openid/v1/jwks"), Body: strings.NewReader("{}")}))
	a.makeIAM("only-iam", a.issuer("only-iam"))
	a.makeIAM("eks", "oidc.eks.example.com/id/eks")
	a.vpc("10.1.0.0/16", "kubernetes.io/cluster/guest", "shared")
	a.vpc("10.2.0.0/16", ownedBy("No_Infra_ID")...)

	same(t, "survey", a.survey(a.region), []string{
		`dev: 21 under "example.com", dated true, live false`,
		`dev-2: 22 under "example.com", dated true, live true`,
		`keyed: 21 under "example.com", dated true, live true`,
		`only-iam: 9 under "", dated true, live false`,
	})
	same(t, "another region", a.survey("eu-west-1"), []string{`only-iam: 9 under "", dated true, live false`})
	a.wantNoWrites()
}

func TestAKeySetThatTheCredentialMayNotReadIsLookedForInPublic(t *testing.T) {
	t.Parallel()
	for status, live := range map[int]bool{http.StatusOK: true, http.StatusForbidden: false, http.StatusServiceUnavailable: true} {
		t.Run(http.StatusText(status), func(t *testing.T) {
			a := newAccount(t)
			a.makeIAM("dev", a.issuer("dev"))
			a.Deny("s3:GetObject")
			a.through(func(w http.ResponseWriter, r *http.Request, emulator http.Handler) {
				if r.Header.Get("Authorization") == "" {
					w.WriteHeader(status)
					return
				}
				emulator.ServeHTTP(w, r)
			})
			same(t, "survey", a.survey(a.region), []string{fmt.Sprintf(`dev: 9 under "", dated true, live %t`, live)})
		})
	}
}
