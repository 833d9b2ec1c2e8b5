package azurecloud_test

import (
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"
	"github.com/google/uuid"

	"github.com/berth-hcp/berth/e2e/sandbox/azurecloud"
)

func TestAMadeUpCredentialOpensAPreparedSubscriptionAndNoOther(t *testing.T) {
	t.Parallel()
	own := must(azurecloud.Start(t.Context()))
	defer own.Close()
	own.TakeUnknownKeys(func(s *azurecloud.Subscription) { must(s.CreateGroup("prepared", "eastus")) })
	known := own.NewSubscription()
	must(known.CreateGroup("prepared", "eastus"))
	credential := known.CredentialFor(azurecloud.Key{TenantID: uuid.NewString(), ClientID: uuid.NewString(), ClientSecret: "made-up"})

	for id, want := range map[string]bool{uuid.NewString(): true, known.ID: false} {
		_, err := must(armresources.NewResourceGroupsClient(id, credential, known.ClientOptions())).Get(t.Context(), "prepared", nil)
		if (err == nil) != want {
			t.Errorf("subscription %s should answer: %t; got %v", id, want, err)
		}
	}
}
