package azurecloud_test

import (
	"io"
	"strings"
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/storage/armstorage"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blob"
)

const document = ".well-known/openid-configuration"

// blobClients makes an account with a container "oidc", and clients with and without its key.
func (s scene) blobClients(publicAccess string) (keyed, anonymous *azblob.Client) {
	s.given("$accounts/$account", storage, container, `{"properties":{"publicAccess":"`+publicAccess+`"}}`)
	endpoint := s.get("$accounts/$account").Text("properties", "primaryEndpoints", "blob")
	keys := must(client(s, armstorage.NewAccountsClient).ListKeys(s.Context(), "Main", s.account(), nil))
	options := &azblob.ClientOptions{ClientOptions: s.ClientOptions().ClientOptions}
	key := must(azblob.NewSharedKeyCredential(s.account(), *keys.Keys[0].Value))
	return must(azblob.NewClientWithSharedKeyCredential(endpoint, key, options)), must(azblob.NewClientWithNoCredential(endpoint, options))
}

func (s scene) upload(c *azblob.Client) error {
	_, err := c.UploadBuffer(s.Context(), "oidc", document, []byte("{}"),
		&azblob.UploadBufferOptions{HTTPHeaders: &blob.HTTPHeaders{BlobContentType: new("application/json")}})
	return err
}

func (s scene) download(c *azblob.Client) error {
	response, err := c.DownloadStream(s.Context(), "oidc", document, nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	equal(s, "blob", *response.ContentType+" "+string(must(io.ReadAll(response.Body))), "application/json {}")
	return nil
}

func TestOnlyACurrentKeyWritesBlobs(t *testing.T) {
	s := newScene(t)
	keyed, anonymous := s.blobClients("Blob")
	s.wantCode(s.upload(anonymous), "ResourceNotFound")
	s.wantCode(s.upload(keyed), "")
	equal(s, "listed", *pages(s, keyed.NewListBlobsFlatPager("oidc", nil))[0].Segment.BlobItems[0].Name, document)
	must(keyed.DeleteBlob(s.Context(), "oidc", document, nil))
	s.wantCode(s.download(keyed), "BlobNotFound")

	must(client(s, armstorage.NewAccountsClient).RegenerateKey(s.Context(), "Main", s.account(), armstorage.AccountRegenerateKeyParameters{KeyName: new("key1")}, nil))
	s.wantCode(s.upload(keyed), "AuthenticationFailed")
	s.want(s.send("PATCH", "$accounts/$account", `{"properties":{"allowSharedKeyAccess":false}}`), 200, "")
	s.wantCode(s.upload(keyed), "KeyBasedAuthenticationNotPermitted")
}

func TestAnonymousReadsNeedBothAccountAndContainer(t *testing.T) {
	s := newScene(t)
	keyed, anonymous := s.blobClients("None")
	url := keyed.URL() + "oidc/" + document
	wantRead := func(code string) {
		t.Helper()
		s.wantCode(s.download(anonymous), code)
		_, err := s.ReadBlob(url)
		s.wantCode(err, code)
	}
	s.wantCode(s.upload(keyed), "")
	wantRead("ResourceNotFound")
	s.want(s.send("PATCH", container, `{"properties":{"publicAccess":"Blob"}}`), 200, "")
	wantRead("")
	s.given("$accounts/$account", strings.Replace(storage, "true", "false", 1))
	wantRead("PublicAccessNotPermitted")
	s.wantCode(s.try(container+"2", `{"properties":{"publicAccess":"Blob"}}`), "PublicAccessNotPermitted")
	s.wantCode(s.DeleteBlob(url), "")
	equal(s, "blobs", s.Counts()["blob"], 0)
}

func TestStorageNamesAreGlobal(t *testing.T) {
	s := newScene(t)
	stranger := cloud.NewSubscription()
	theirs := must(stranger.CreateGroup("theirs", "eastus")) + "/providers/Microsoft.Storage/storageAccounts/" + s.account()
	must(stranger.Put(theirs, as[armstorage.Account](s, storage)))
	available := func() bool {
		name := armstorage.AccountCheckNameAvailabilityParameters{Name: new(s.account()), Type: new("Microsoft.Storage/storageAccounts")}
		return *must(client(s, armstorage.NewAccountsClient).CheckNameAvailability(s.Context(), name, nil)).NameAvailable
	}
	equal(s, "available", available(), false)
	s.wantCode(s.try("$accounts/$account", storage), "StorageAccountAlreadyTaken")
	must(0, stranger.Delete(stranger.GroupID("theirs")))
	equal(s, "available", available(), true)
}
