/* Finishing a hash, with any version of Nettle. */
#pragma once

#include <nettle/version.h>

/* `function` is one such as sha256_digest, and `bytes` an array of the digest's size. */
#if NETTLE_VERSION_MAJOR >= 4
#define DIGEST_INTO(function, context, bytes) function(context, bytes)
#else
#define DIGEST_INTO(function, context, bytes) function(context, sizeof(bytes), bytes)
#endif
