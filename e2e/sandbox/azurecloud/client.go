package azurecloud

import (
	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
)

// The names of the clouds, as an ACM credential has them.
const (
	PublicCloud       = "AzurePublicCloud"
	USGovernmentCloud = "AzureUSGovernmentCloud"
	ChinaCloud        = "AzureChinaCloud"
)

// audiences are what a token for each cloud's Resource Manager may be for.
var audiences = map[string][]string{
	PublicCloud:       {"https://management.core.windows.net", "https://management.azure.com"},
	USGovernmentCloud: {"https://management.core.usgovcloudapi.net", "https://management.usgovcloudapi.net"},
	ChinaCloud:        {"https://management.core.chinacloudapi.cn", "https://management.chinacloudapi.cn"},
}

// ClientOptions point an SDK client at the emulator, with the token audience of
// the subscription's cloud.
func (s *Subscription) ClientOptions() *arm.ClientOptions {
	return &arm.ClientOptions{ClientOptions: azcore.ClientOptions{
		Transport: s.cloud.Client,
		Cloud: cloud.Configuration{
			ActiveDirectoryAuthorityHost: s.cloud.URL,
			Services: map[cloud.ServiceName]cloud.ServiceConfiguration{
				cloud.ResourceManager: {Endpoint: s.cloud.URL, Audience: audiences[s.CloudName()][0] + "/"},
			},
		},
	}}
}

// Credential is for a test's or a stand-in's own calls, which bypass delay,
// permissions, faults and the call log, and whose operations finish at once.
func (s *Subscription) Credential() azcore.TokenCredential { return s.CredentialFor(s.ownKey) }

// CredentialFor signs in to the emulator with any key. It panics if the key is
// too malformed for the SDK to try.
func (s *Subscription) CredentialFor(key Key) azcore.TokenCredential {
	credential, err := azidentity.NewClientSecretCredential(key.TenantID, key.ClientID, key.ClientSecret,
		&azidentity.ClientSecretCredentialOptions{ClientOptions: s.ClientOptions().ClientOptions, DisableInstanceDiscovery: true})
	if err != nil {
		panic(err)
	}
	return credential
}
