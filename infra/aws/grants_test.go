package aws

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"testing"
)

// The digests are of the policies in hypershift's cmd/infra/aws/iam.go. Compare with that file before changing one.
func TestRolesHaveTheCLIsPermissions(t *testing.T) {
	t.Parallel()
	want := map[string]string{
		"openshift-ingress":               "4 grants, cbc18a5f",
		"openshift-image-registry":        "18 grants, 510d873c",
		"aws-ebs-csi-driver-controller":   "28 grants, e80cbc87",
		"cloud-controller":                "59 grants, f72143fb",
		"node-pool":                       "58 grants, bc6dc26d",
		"control-plane-operator":          "17 grants, c7e42ceb",
		"cloud-network-config-controller": "9 grants, e4d43c13",
		"worker-role":                     "2 grants, cf5c8eae",
	}
	upstream := reach{zones: []string{"zone"}, buckets: []string{"*"}, workerRoles: []string{"arn:*:iam::*:role/*-worker-role"}}
	for _, role := range append(slices.Clone(operatorRoles), operatorRole{suffix: suffixWorker, grants: workerGrants}) {
		all := slices.Sorted(maps.Keys(grants(document(role.grants(upstream)...))))
		if got := fmt.Sprintf("%d grants, %.4x", len(all), sha256.Sum256(fmt.Append(nil, all))); got != want[role.suffix] {
			t.Errorf("%q: %q, want %s", role.suffix, got, want[role.suffix])
		}
	}
}
