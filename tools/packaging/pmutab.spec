# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Builds the tarball of "make dist". For one that is not a release, define source_version as what
# "make version" prints. "--with check" runs the tests.
%bcond_with check

Name:           pmutab
Version:        %{?source_version}%{!?source_version:0.1.0}
Release:        1%{?dist}
Summary:        Choose and hold CPUs, read their counters, and sweep git histories
License:        GPL-2.0-only OR BSD-2-Clause
Source0:        pmutab-%{version}.tar.gz

BuildRequires:  gcc make pkgconfig(jansson) pkgconfig(sqlite3)
%if %{with check}
BuildRequires:  git jq procps-ng pkgconfig(cmocka)
%endif
Requires:       pmutab-gen = %{version}-%{release}
Recommends:     git

%description
pmutab draws a machine's topology, picks the best free CPUs for a job, holds
them against other jobs, and reports hardware counters and metrics for what
ran there. pmutab-sweep names the commit that broke a check or a benchmark.

%package gen
Summary:        Compiler from JSON trees of CPU events to C tables

%description gen
pmutab-gen compiles trees of events, metrics and topology facts into static C
tables. The package includes the make fragment that puts it in the place of
jevents.py in an unpatched build of Linux perf.

%package -n libpmutab
Summary:        Library for CPU topology, allocation, leases and counters

%description -n libpmutab
libpmutab discovers a machine's topology, chooses and leases CPUs, encodes
events and evaluates metrics, from tables that were compiled at build time.

%package -n libpmutab-devel
Summary:        Development files for libpmutab
Requires:       libpmutab%{?_isa} = %{version}-%{release}
Requires:       pmutab-gen = %{version}-%{release}

%description -n libpmutab-devel
The headers, the static library, the ready-built tables, and the files for
pkg-config and CMake.

# Every step gets the same ones, since other flags would mean building again.
%global settings CFLAGS="%{optflags}" LDFLAGS="%{?build_ldflags}" prefix=%{_prefix} libdir=%{_libdir}

%prep
%autosetup

%build
%make_build %{settings}

%install
%make_install %{settings}

%check
%if %{with check}
%make_build test %{settings}
%endif

%files
%{_bindir}/pmutab
%{_bindir}/pmutab-sweep
%{_datadir}/bash-completion/completions/pmutab*
%{_datadir}/zsh/site-functions/_pmutab
%doc %{_datadir}/doc/pmutab
%{_mandir}/man1/pmutab.1*
%{_mandir}/man1/pmutab-sweep.1*
%{_mandir}/man5/pmutab.conf.5*

%files gen
%license LICENSE*
%{_bindir}/pmutab-gen
%{_datadir}/pmutab
%{_mandir}/man1/pmutab-gen.1*

%files -n libpmutab
%license LICENSE*
%{_libdir}/libpmutab.so.*

%files -n libpmutab-devel
%{_includedir}/pmutab
%{_libdir}/*.a
%{_libdir}/libpmutab.so
%{_libdir}/cmake/pmutab
%{_libdir}/pkgconfig/pmutab.pc
%{_mandir}/man3/libpmutab.3*
