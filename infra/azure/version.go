package azure

import (
	"context"
	"fmt"
	"net/http"
	"path"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"
)

// apiVersions are those of the SDK modules whose models are used, by provider or type. The longest match counts.
var apiVersions = map[string]string{
	"microsoft.authorization":                     "2022-04-01",
	"microsoft.compute/disks":                     "2026-03-02",
	"microsoft.compute/skus":                      "2021-07-01",
	"microsoft.compute/snapshots":                 "2026-03-02",
	"microsoft.compute/virtualmachines":           "2026-04-01",
	"microsoft.compute/features":                  "2021-07-01", // Microsoft.Features, which ends its paths so
	"microsoft.managedidentity":                   "2024-11-30",
	"microsoft.network":                           "2025-03-01",
	"microsoft.network/dnszones":                  "2018-05-01",
	"microsoft.network/privatednszones":           "2024-06-01",
	"microsoft.resources":                         "2025-04-01",
	"microsoft.resources/subscriptions/locations": "2022-12-01",
	"microsoft.storage":                           "2024-01-01",
}

func knownVersion(kind string) string {
	for kind = strings.ToLower(kind); kind != "." && kind != "/"; kind = path.Dir(kind) {
		if version := apiVersions[kind]; version != "" {
			return version
		}
	}
	return ""
}

// versionFor asks the provider about a type that only a cluster makes.
func (s *session) versionFor(ctx context.Context, id string) (string, error) {
	kind := typeOf(id)
	if version := knownVersion(kind); version != "" {
		return version, nil
	}
	namespace, name, _ := strings.Cut(kind, "/")
	var provider armresources.Provider
	if err := s.call(ctx, request{method: http.MethodGet, path: s.allOf(namespace, ""), reply: &provider}); err != nil {
		return "", err
	}
	for _, t := range provider.ResourceTypes {
		for _, version := range val(t).APIVersions {
			if same(val(t.ResourceType), name) && !strings.Contains(val(version), "preview") {
				return val(version), nil
			}
		}
	}
	return "", fmt.Errorf("azure lists no stable API version for %s", kind)
}
