package azurecloud

import (
	"crypto/rand"
	"encoding/base64"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/storage/armstorage"
)

const (
	storageVersion = "2024-01-01"
	typeAccount    = "Microsoft.Storage/storageAccounts"
	typeContainer  = typeAccount + "/blobServices/containers"
)

var (
	accountNames = regexp.MustCompile(`^[a-z0-9]{3,24}$`)
	keyNames     = []string{"key1", "key2"}
)

func storageKinds() []*kind {
	return []*kind{
		{
			typ: typeAccount, label: "storage-account", version: storageVersion, model: model[armstorage.Account],
			names: accountNames, spell: lowerGroup, place: regional, patchable: true, creation: byLocation,
			busyCode: "StorageAccountOperationInProgress", admit: admitAccount,
			removed: func(s *Subscription, r *resource) { s.cloud.releaseAccount(r.name()) },
		},
		{
			typ: typeContainer, label: "container", parent: typeAccount, model: model[armstorage.BlobContainer],
			names: regexp.MustCompile(`^[a-z0-9][-a-z0-9]{1,61}[a-z0-9]$`), patchable: true,
			missingCode: "ContainerNotFound", admit: admitContainer,
		},
	}
}

func addStorageRoutes() {
	addRoute(http.MethodPost, "Microsoft.Storage/checkNameAvailability", route{
		version: storageVersion, action: "Microsoft.Storage/checknameavailability/read", handle: checkAccountName,
	})
	addRoute(http.MethodPost, typeAccount+"/listKeys", route{version: storageVersion, handle: serveKeys})
	addRoute(http.MethodPost, typeAccount+"/regenerateKey", route{version: storageVersion, write: true, handle: serveKeys})
}

func (c *Cloud) accountOwner(name string) *Subscription {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.accounts[name]
}

func (c *Cloud) claimAccount(name string, s *Subscription) *Error {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch c.accounts[name] {
	case nil:
		c.accounts[name] = s
		return nil
	case s:
		return conflict("StorageAccountInAnotherResourceGroup", "The account %s is already in another resource group in this subscription.", name)
	default:
		return conflict("StorageAccountAlreadyTaken", "The storage account named %s is already taken.", name)
	}
}

func (c *Cloud) releaseAccount(name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.accounts, name)
}

func admitAccount(t *turn, r, old *resource) *Error {
	if r.body.Text("sku", "name") == "" || r.body.Text("kind") == "" {
		return invalid("MissingRequiredAccountProperty", "A storage account needs a sku and a kind.")
	}
	r.body.setDefault(false, "properties", "allowBlobPublicAccess")
	r.body.setDefault(true, "properties", "supportsHttpsTrafficOnly")
	r.set(Object{"blob": t.s.cloud.URL + blobRoot + r.name() + "/"}, "primaryEndpoints")
	r.set(r.body["location"], "primaryLocation")
	r.set(timestamp(r.created), "creationTime")
	if old != nil {
		return nil
	}
	r.keys = [2]string{newAccountKey(), newAccountKey()}
	return t.s.cloud.claimAccount(r.name(), t.s)
}

func newAccountKey() string {
	key := make([]byte, 64)
	_, _ = rand.Read(key) // never fails
	return base64.StdEncoding.EncodeToString(key)
}

func allowsPublicAccess(account *resource) bool {
	return account.body.At("properties", "allowBlobPublicAccess") == true
}

func publicAccessNotPermitted() *Error {
	return conflict("PublicAccessNotPermitted", "Public access is not permitted on this storage account.")
}

func admitContainer(t *turn, r, old *resource) *Error {
	if strings.Contains(r.name(), "--") {
		return invalid("InvalidResourceName", "The container name '%s' has consecutive hyphens.", r.name())
	}
	r.body.setDefault("None", "properties", "publicAccess")
	if r.text("publicAccess") != "None" && !allowsPublicAccess(t.s.find(r.holder)) {
		return publicAccessNotPermitted()
	}
	if old == nil {
		r.blobs = map[string]blob{}
	}
	return nil
}

func checkAccountName(t *turn) *Error {
	if err := t.checkBody(model[armstorage.AccountCheckNameAvailabilityParameters]()); err != nil {
		return err
	}
	switch name := t.body.Name(); {
	case t.body.Text("type") != typeAccount:
		return invalid("InvalidRequestContent", "The type must be %s.", typeAccount)
	case !accountNames.MatchString(name):
		return t.reply(http.StatusOK, Object{"nameAvailable": false, "reason": "AccountNameInvalid", "message": name + " is not a valid storage account name."})
	case t.s.cloud.accountOwner(name) != nil:
		return t.reply(http.StatusOK, Object{"nameAvailable": false, "reason": "AlreadyExists", "message": "The storage account named " + name + " is already taken."})
	default:
		return t.reply(http.StatusOK, Object{"nameAvailable": true})
	}
}

// serveKeys lists an account's keys, after replacing one if the call is a write.
func serveKeys(t *turn) *Error {
	account, err := t.holder()
	if err != nil {
		return err
	}
	if account.state != succeeded {
		return conflict("StorageAccountIsNotProvisioned", "The storage account provisioning state must be 'Succeeded' before executing the operation.")
	}
	if t.Write {
		i := slices.Index(keyNames, t.body.Text("keyName"))
		if i < 0 {
			return invalid("InvalidValuesForRequestParameters", "The keyName must be key1 or key2.")
		}
		account.keys[i] = newAccountKey()
	}
	if !t.own {
		account.keyHolder = t.secret
	}
	list := Object{}
	for i, name := range keyNames {
		list.Append(Object{"keyName": name, "value": account.keys[i], "permissions": "FULL"}, "keys")
	}
	return t.reply(http.StatusOK, list)
}
