# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The nodes of devices, for --near and for topo, on a made-up machine of two nodes.
# shellcheck source=tests/harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=tests/events/machines.sh
. "$TOP/tests/events/machines.sh"

# device CLASS PATH: its folder in sys/devices, and its link.
device() {
	mkdir -p "root/sys/devices/$2" "root/sys/$1"
	ln -sr "root/sys/devices/$2" "root/sys/$1/"
}

# member PATH LINK
member() {
	mkdir -p "root/sys/devices/${2%/*}"
	ln -sr "root/sys/devices/$1" "root/sys/devices/$2"
}

two_nodes() {
	local node near=pci0000:00/0000:00:01.0 far=pci0000:80/0000:80:02.0/0000:8b:00.0
	online 4
	put root/sys/devices/system/node/online 0-1
	for node in 0 1; do
		put root/sys/devices/system/node/node$node/cpulist $((2 * node))-$((2 * node + 1))
		put root/sys/devices/system/node/node$node/meminfo "Node $node MemTotal: $(((node + 1) << 21)) kB"
	done
	put root/sys/devices/$near/numa_node 0
	put root/sys/devices/$far/numa_node 1
	put root/sys/devices/pci0000:00/0000:00:09.0/numa_node -1
	device bus/pci/devices $far
	device class/net $near/net/eth0
	device class/net $far/virtio1/net/eth1
	device class/net pci0000:00/0000:00:09.0/net/wlan0
	device class/net virtual/net/lo
	device class/net virtual/net/bond0
	member $near/net/eth0 virtual/net/bond0/lower_eth0
	member $far/virtio1/net/eth1 virtual/net/bond0/lower_eth1
	device class/block $far/block/sda
	device class/block $far/block/sda/sda1
	put root/sys/devices/$far/block/sda/sda1/partition 1
	device class/block virtual/block/dm-0
	member $far/block/sda/sda1 virtual/block/dm-0/slaves/sda1
	device class/block virtual/nvme-subsystem/nvme-subsys0/nvme0n1
	device class/nvme $far/nvme/nvme0
	member $far/nvme/nvme0 virtual/nvme-subsystem/nvme-subsys0/nvme0
}

test_near_takes_the_node_of_a_device_by_any_of_its_names() {
	local name
	two_nodes
	expect_equal "$(pmutab alloc 2 --sysroot root --near eth0)" 0-1
	for name in eth1 sda /dev/sda1 dm-0 nvme0n1 nvme0 0000:8b:00.0 8B:00.0; do
		expect_status 0 pmutab alloc 2 --sysroot root --near $name
		expect_equal "$name $(cat stdout stderr)" "$name 2-3"
	done
	expect_status 0 pmutab alloc 4 --sysroot root --near bond0 --explain
	expect_in stderr 'bond0 is on node 0-1'
}

test_near_says_when_it_cannot_be_had() {
	two_nodes
	expect_status 0 pmutab alloc 3 --sysroot root --near eth1
	expect_in stderr "the node of 'eth1' has too few free CPUs, so CPU 0 came from another"
	expect_status 0 pmutab alloc 1 --sysroot root --near wlan0
	expect_in stderr "the firmware does not say which node 'wlan0' is on"
	expect_status 1 pmutab alloc 1 --sysroot root --near lo
	expect_in stderr 'virtual device'
	expect_status 1 pmutab alloc 1 --sysroot root --near ..
	expect_in stderr "there is no device '..'"
	expect_status 2 pmutab alloc 1 --sysroot root --near eth0 --numa 1
	expect_status 125 pmutab run --near no-such-device true
}

test_topo_shows_each_nodes_memory_and_devices() {
	two_nodes
	pmutab topo --sysroot root >picture
	expect_in picture 'node 0         2.0 GiB; bond0, eth0' 'node unknown   wlan0' \
		'node 1         4.0 GiB; bond0, eth1, dm-0, nvme0n1, sda'
	pmutab topo --sysroot root --devices --json >listing
	expect_equal "$(jq -c '.nodes[1], .devices[2]' listing | xargs)" \
		'{id:1,cpus:2-3,memory_bytes:4294967296} {name:eth1,class:net,pci:0000:8b:00.0,numa_nodes:1}'
}

run_tests
