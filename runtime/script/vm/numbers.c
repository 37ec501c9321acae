/* Numbers as text, where C leaves the choice to each library. */

#include <stdio.h>
#include <stdlib.h>

#include "lua.h"

#define FRACTION_DIGITS 13

/* Processors disagree on the sign of `0/0`. */
double marrow_one_nan(double x) {
  const uint64_t quiet = 0x7FF8000000000000u;
  if (x != x) memcpy(&x, &quiet, sizeof x);
  return x;
}

/* A finite number's magnitude, as in "1.8p+3". A negative `precision` means as many digits as it needs. */
static void hex_digits(char *to, size_t size, double x, int precision, int keeps_point) {
  uint64_t bits;
  memcpy(&bits, &x, sizeof x);
  int biased = (int)(bits >> 52 & 0x7FF), digits = FRACTION_DIGITS;
  int exponent = biased ? biased - 1023 : x == 0 ? 0 : -1022;
  uint64_t number = (bits & 0xFFFFFFFFFFFFFu) | (uint64_t)(biased != 0) << 52;
  if (precision < 0) {
    for (; digits > 0 && number % 16 == 0; digits--) number /= 16;
    precision = digits;
  } else if (precision < digits) {
    int dropped = 4 * (digits - precision);
    number = (number + ((uint64_t)1 << (dropped - 1)) - 1 + (number >> dropped & 1)) >> dropped; /* ties go to even */
    digits = precision;
  }
  unsigned long long whole = number >> 4 * digits, fraction = number - (whole << 4 * digits);
  const char *point = precision > 0 || keeps_point ? "." : "";
  snprintf(to, size, "%llx%s%.*llx%.*dp%+d", whole, point, digits, fraction, precision - digits, 0, exponent);
}

/* `%a` and `%A`. Lua has checked the format: flags, a width and a precision of two digits each, and the letter. */
int marrow_hex_float(char *to, size_t size, const char *format, double x) {
  char digits[128], *rest;
  size_t flag_count = strspn(++format, "-+#0 ");
#define HAS_FLAG(flag) (memchr(format, flag, flag_count) != NULL)
  int width = (int)strtol(format + flag_count, &rest, 10);
  int precision = *rest == '.' ? (int)strtol(rest + 1, &rest, 10) : -1;
  const char *sign = signbit(x) ? "-" : HAS_FLAG('+') ? "+" : HAS_FLAG(' ') ? " " : "";
  const char *prefix = isfinite(x) ? "0x" : "";
  if (isfinite(x)) {
    hex_digits(digits, sizeof digits, x, precision, HAS_FLAG('#'));
  } else {
    strcpy(digits, x == x ? "inf" : "nan");
  }
  int padding = width - (int)(strlen(sign) + strlen(prefix) + strlen(digits));
  if (padding < 0) padding = 0;
  int after = HAS_FLAG('-') ? padding : 0;
  int zeros = HAS_FLAG('0') && isfinite(x) ? padding - after : 0;
  int length =
      snprintf(to, size, "%*s%s%s%.*d%s%*s", padding - after - zeros, "", sign, prefix, zeros, 0, digits, after, "");
  for (int i = 0; *rest == 'A' && i < length; i++) to[i] = (char)toupper(to[i]);
  return length;
}
