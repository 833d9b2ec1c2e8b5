package aws

import (
	"encoding/binary"
	"net/netip"
	"slices"
)

// smallestSubnet is the longest prefix that AWS allows.
const smallestSubnet = 28

// carve returns a free range of the VPC for the subnet of the nth zone. In an empty /16 that is
// where the hypershift CLI puts it: a /20, public in the lower half and private in the upper.
func carve(vpc netip.Prefix, taken []netip.Prefix, nth int, public bool) (netip.Prefix, bool) {
	if !vpc.Addr().Is4() {
		return netip.Prefix{}, false
	}
	base := binary.BigEndian.Uint32(vpc.Addr().AsSlice())
	// A load balancer needs a /27, so a small VPC gets fewer subnets before it gets smaller ones.
	for bits := max(min(vpc.Bits()+4, 27), vpc.Bits()+1); bits <= smallestSubnet; bits++ {
		count := 1 << (bits - vpc.Bits())
		start := nth
		if !public {
			start += count / 2
		}
		for i := range count {
			var address [4]byte
			binary.BigEndian.PutUint32(address[:], base+uint32((start+i)%count)<<(32-bits)) //nolint:gosec // under 2^12
			if block := netip.PrefixFrom(netip.AddrFrom4(address), bits); !slices.ContainsFunc(taken, block.Overlaps) {
				return block, true
			}
		}
	}
	return netip.Prefix{}, false
}
