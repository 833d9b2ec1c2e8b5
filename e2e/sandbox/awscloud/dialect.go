package awscloud

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
)

// refusal is an AWS error, before it is put in a service's wire format.
type refusal struct {
	Status  int    `json:"status"`
	Code    string `json:"code"`
	Message string `json:"message"`
}

func refuse(status int, code, message string) reply {
	return reply{Refusal: &refusal{status, code, message}}
}

// dialect is how one service names its calls and words its errors.
type dialect struct {
	identify                                   func(*request) error
	format                                     func(e *refusal, requestID string) (contentType, body string)
	unknownKey, wrongSecret, denied, throttled refusal
}

const (
	invalidToken = "The security token included in the request is invalid."
	badSignature = "The request signature we calculated does not match the signature you provided."
)

// dialects are keyed by the name that requests are signed for.
var dialects = map[string]*dialect{
	"iam":                  commonDialect(identifyQuery),
	"sts":                  commonDialect(identifyQuery),
	"elasticloadbalancing": commonDialect(identifyQuery),
	"route53":              commonDialect(identifyRoute53),
	"ec2": {
		identify:    identifyQuery,
		format:      xmlError(`<Response><Errors><Error><Code>%s</Code><Message>%s</Message></Error></Errors><RequestID>%s</RequestID></Response>`),
		unknownKey:  refusal{http.StatusUnauthorized, "AuthFailure", "AWS was not able to validate the provided access credentials"},
		wrongSecret: refusal{http.StatusUnauthorized, "AuthFailure", "AWS was not able to validate the provided access credentials"},
		denied:      refusal{http.StatusForbidden, "UnauthorizedOperation", "You are not authorized to perform this operation. "},
		throttled:   refusal{http.StatusServiceUnavailable, "RequestLimitExceeded", "Request limit exceeded."},
	},
	"s3": {
		identify:    identifyS3,
		format:      xmlError(`<Error><Code>%s</Code><Message>%s</Message><RequestId>%s</RequestId></Error>`),
		unknownKey:  refusal{http.StatusForbidden, "InvalidAccessKeyId", "The AWS Access Key Id you provided does not exist in our records."},
		wrongSecret: refusal{http.StatusForbidden, "SignatureDoesNotMatch", badSignature},
		denied:      refusal{http.StatusForbidden, "AccessDenied", ""},
		throttled:   refusal{http.StatusServiceUnavailable, "SlowDown", "Please reduce your request rate."},
	},
	"servicequotas": {
		identify:    identifyJSON,
		format:      jsonError,
		unknownKey:  refusal{http.StatusBadRequest, "UnrecognizedClientException", invalidToken},
		wrongSecret: refusal{http.StatusBadRequest, "InvalidSignatureException", badSignature},
		denied:      refusal{http.StatusBadRequest, "AccessDeniedException", ""},
		throttled:   refusal{http.StatusBadRequest, "TooManyRequestsException", "Rate exceeded"},
	},
}

func commonDialect(identify func(*request) error) *dialect {
	return &dialect{
		identify:    identify,
		format:      xmlError(`<ErrorResponse><Error><Type>Sender</Type><Code>%s</Code><Message>%s</Message></Error><RequestId>%s</RequestId></ErrorResponse>`),
		unknownKey:  refusal{http.StatusForbidden, "InvalidClientTokenId", invalidToken},
		wrongSecret: refusal{http.StatusForbidden, "SignatureDoesNotMatch", badSignature},
		denied:      refusal{http.StatusForbidden, "AccessDenied", ""},
		throttled:   refusal{http.StatusBadRequest, "Throttling", "Rate exceeded"},
	}
}

func xmlError(layout string) func(*refusal, string) (string, string) {
	return func(e *refusal, requestID string) (string, string) {
		return "text/xml", fmt.Sprintf(layout, html.EscapeString(e.Code), html.EscapeString(e.Message), requestID)
	}
}

func jsonError(e *refusal, _ string) (string, string) {
	body, _ := json.Marshal(map[string]string{"__type": e.Code, "message": e.Message}) // strings always marshal
	return "application/x-amz-json-1.1", string(body)
}
