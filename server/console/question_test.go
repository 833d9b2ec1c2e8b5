package console

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"reflect"
	"testing"

	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
	"github.com/berth-hcp/berth/k8s/catalog"
	"github.com/berth-hcp/berth/k8s/refusal"
	"github.com/berth-hcp/berth/ui"
)

func TestSavingAFormUntouchedChangesNothing(t *testing.T) {
	platform := v1alpha1.Platform{Type: v1alpha1.PlatformAWS, AWS: &v1alpha1.AWSPlatform{
		Region: "us-east-1", RolePolicy: v1alpha1.RolesScoped,
		ResourceTags: []v1alpha1.AWSTag{{Key: "plain", Value: "a=b"}, {Key: "a=b", Value: "c"}},
	}}
	onAzure := v1alpha1.Platform{Type: v1alpha1.PlatformAzure, Azure: &v1alpha1.AzurePlatform{
		Location: "eastus", ResourceTags: []v1alpha1.AzureTag{{Key: "sum", Value: "a = b"}, {Key: "a=b", Value: "c d"}},
		MarketplaceImage: &v1alpha1.AzureMarketplaceImage{Publisher: "pub", Offer: "offer", SKU: "sku", Version: "latest", ImageGeneration: "Gen1"},
	}}
	for name, spec := range map[string]v1alpha1.Spec{
		"on Azure with a credential and a supplied key": {
			CloudProvider: &v1alpha1.SecretReference{Name: "azure-dev"}, Platform: onAzure, DriftPolicy: v1alpha1.DriftRepair, DeletionPolicy: v1alpha1.DeletionDelete,
			Infrastructure: &v1alpha1.Infrastructure{ServiceAccountSigningKey: &v1alpha1.SecretReference{Name: "key"}},
		},
		"on Azure with values": {
			PullSecret: &v1alpha1.SecretReference{Name: "pull"}, Platform: onAzure,
			Infrastructure: &v1alpha1.Infrastructure{
				ServiceAccountSigningKey: &v1alpha1.SecretReference{Name: "key"},
				Platform: v1alpha1.PlatformInfrastructure{Azure: &v1alpha1.AzureInfrastructure{
					Cloud: "AzureChinaCloud", ResourceGroup: "main", WorkloadIdentities: azureClientIDs{Disk: v1alpha1.AzureIdentity{ClientID: "1"}},
				}},
			},
		},
		"on a platform that the console does not know": {
			CloudProvider: &v1alpha1.SecretReference{Name: "new"}, Platform: v1alpha1.Platform{Type: "Novel"},
			DriftPolicy: v1alpha1.DriftRepair, DeletionPolicy: v1alpha1.DeletionDelete,
		},
		"with a credential and no zones written out": {
			CloudProvider: &v1alpha1.SecretReference{Name: "deleted-since"}, Platform: platform, AllowedNamespaces: []string{"team-a", "team-b"},
			DriftPolicy: v1alpha1.DriftReport, DeletionPolicy: v1alpha1.DeletionOrphan,
		},
		"with values": {
			PullSecret: &v1alpha1.SecretReference{Name: "pull"}, Platform: platform,
			Infrastructure: &v1alpha1.Infrastructure{
				DNS:        v1alpha1.DNSZones{PublicZoneID: "Z1", LocalZoneID: "Z3"},
				Networking: v1alpha1.Networking{MachineNetwork: []v1alpha1.Network{{CIDR: "10.0.0.0/16"}, {CIDR: "fd00::/48"}}},
				Platform: v1alpha1.PlatformInfrastructure{AWS: &v1alpha1.AWSInfrastructure{Zones: []v1alpha1.AWSZone{
					{Zone: "us-east-1a", Subnet: v1alpha1.AWSSubnet{ID: "subnet-1"}},
					{Zone: "us-east-1b", Subnet: v1alpha1.AWSSubnet{ID: "subnet-2"}, PublicSubnet: &v1alpha1.AWSSubnet{ID: "subnet-3"}},
				}}},
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			hci := &catalog.HCI{Spec: *spec.DeepCopy()}
			q := editQuestionnaire(catalog.Entry{HCI: hci, Region: "us-east-1", Zones: []string{"us-east-1a"}}, nil)
			if err := q.apply(q.answersOf(hci), hci); err != nil || !reflect.DeepEqual(hci.Spec, spec) {
				t.Errorf("got %+v and %v, want %+v", hci.Spec, err, spec)
			}
		})
	}
}

func TestEveryPartOfARefusalIsShownSomewhere(t *testing.T) {
	group := ui.Group{Fields: []ui.Field{{Name: "spec.zone"}, {Name: "spec.zones"}, {Name: "spec.roles.ingress"}}}
	var form ui.Form
	c := &Console{log: slog.New(slog.DiscardHandler)}
	status := c.place(httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", nil), &refusal.Error{Kind: refusal.Invalid, Fields: []refusal.Field{
		{Path: "spec.zones[0]", Message: "Unknown."},
		{Path: "spec.zones[1].id", Message: "Unknown."},
		{Path: "spec.roles", Message: "Needed."},
		{Path: "spec.other", Message: "Elsewhere."},
	}}, &form, slotsOf(group))
	got := append(each(group.Fields, func(f ui.Field) string { return f.Error }), form.Error)
	if want := []string{"", "Unknown.", "Needed.", "Elsewhere."}; status != http.StatusUnprocessableEntity || !reflect.DeepEqual(got, want) {
		t.Errorf("got %d and %q, want %q", status, got, want)
	}
}
