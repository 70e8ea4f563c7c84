# The C library without Python: every .c here and one folder down goes into libleafkey.a.
#
#   make -C csrc                       for this machine
#   make -C csrc TARGET=sanitized      with AddressSanitizer and UndefinedBehaviorSanitizer
#   make -C csrc TARGET=cortex-a53     cross-compiled for the oldest 64-bit Raspberry Pi
#   make -C csrc ../build/c/native/X   the program tests/csrc/programs/X.c

TARGET ?= native
OUT ?= ../build/c/$(TARGET)
PROGRAMS := ../tests/csrc/programs

# No contraction, or ARM would fuse a * b + c where x86-64 does not, and their results would differ.
FLAGS := -std=c11 -O2 -ffp-contract=off -fno-math-errno -I. -MMD -MP \
         -Wall -Wextra -Wpedantic -Wshadow -Wvla

ifeq ($(TARGET),sanitized)
FLAGS += -O1 -g -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
else ifeq ($(TARGET),cortex-a53)
CC := aarch64-linux-gnu-gcc
AR := aarch64-linux-gnu-ar
FLAGS += -mcpu=cortex-a53 -static
else ifneq ($(TARGET),native)
$(error TARGET is native, sanitized or cortex-a53)
endif

OBJECTS := $(patsubst %.c,$(OUT)/%.o,$(wildcard *.c */*.c))

$(OUT)/libleafkey.a: $(OBJECTS)
	$(RM) $@
	$(AR) rcs $@ $^

$(OBJECTS): $(OUT)/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(FLAGS) $(CFLAGS) -c $< -o $@

$(OUT)/%: $(PROGRAMS)/%.c $(OUT)/libleafkey.a
	$(CC) $(FLAGS) $(CFLAGS) $< $(OUT)/libleafkey.a -lm -o $@

-include $(wildcard $(OUT)/*.d $(OUT)/*/*.d)
