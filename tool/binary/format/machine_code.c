/* NVIDIA does not document the encodings. These were read from nvdisasm's output for sm_60 to
 * sm_120, and tests/binary/download_kernels.py holds them to it.
 *
 * A stub is known by the few instructions that it may have, not by the many ways to do work, so an
 * instruction that is new or was overlooked can never make a stub of a real kernel. */
#include "binary/format/machine_code.h"

enum instruction_effect {
    EFFECT_UNKNOWN,
    EFFECT_NONE, /* on registers, the thread's own stack or the flow of control */
    EFFECT_BRANCH,
    EFFECT_CALL,
    EFFECT_NEAR_CALL,
    EFFECT_TRAP,
    EFFECT_GENERIC, /* on memory by a generic address, which under -G may be the stack */
    EFFECT_WORK,
};

/* From sm_70: 16 bytes, whose low nine bits name the instruction. */
static const uint8_t wide_effects[0x200] = {
    [0x002] = EFFECT_NONE /* MOV */,           [0x003] = EFFECT_NONE /* P2R */,
    [0x005] = EFFECT_NONE /* CS2R */,          [0x007] = EFFECT_NONE /* SEL */,
    [0x00C] = EFFECT_NONE /* ISETP */,         [0x010] = EFFECT_NONE /* IADD3 */,
    [0x011] = EFFECT_NONE /* LEA */,           [0x012] = EFFECT_NONE /* LOP3 */,
    [0x016] = EFFECT_NONE /* PRMT */,          [0x019] = EFFECT_NONE /* SHF */,
    [0x01C] = EFFECT_NONE /* PLOP3 */,         [0x024] = EFFECT_NONE /* IMAD */,
    [0x025] = EFFECT_NONE /* IMAD */,          [0x027] = EFFECT_NONE /* IMAD */,
    [0x031] = EFFECT_NONE /* HFMA2 */,         [0x035] = EFFECT_NONE /* IADD */,
    [0x036] = EFFECT_NONE /* VIADD */,         [0x082] = EFFECT_NONE /* UMOV */,
    [0x087] = EFFECT_NONE /* USEL */,          [0x08C] = EFFECT_NONE /* UISETP */,
    [0x090] = EFFECT_NONE /* UIADD3 */,        [0x091] = EFFECT_NONE /* ULEA */,
    [0x092] = EFFECT_NONE /* ULOP3 */,         [0x097] = EFFECT_NONE /* UIADD3 */,
    [0x099] = EFFECT_NONE /* USHF */,          [0x0A4] = EFFECT_NONE /* UIMAD */,
    [0x0A5] = EFFECT_NONE /* UIMAD */,         [0x0B9] = EFFECT_NONE /* ULDC */,
    [0x0BB] = EFFECT_NONE /* ULDC */,          [0x0CA] = EFFECT_NONE /* R2UR */,
    [0x118] = EFFECT_NONE /* NOP */,           [0x119] = EFFECT_NONE /* S2R */,
    [0x141] = EFFECT_NONE /* BSYNC */,         [0x145] = EFFECT_NONE /* BSSY */,
    [0x146] = EFFECT_NONE /* YIELD */,         [0x148] = EFFECT_NONE /* WARPSYNC */,
    [0x14D] = EFFECT_NONE /* EXIT */,          [0x14E] = EFFECT_NONE /* LEPC */,
    [0x150] = EFFECT_NONE /* RET */,           [0x155] = EFFECT_NONE /* BMOV */,
    [0x156] = EFFECT_NONE /* BMOV */,          [0x182] = EFFECT_NONE /* LDC */,
    [0x183] = EFFECT_NONE /* LDL */,           [0x187] = EFFECT_NONE /* STL */,
    [0x189] = EFFECT_NONE /* SHFL */,          [0x1AC] = EFFECT_NONE /* LDCU */,
    [0x1C3] = EFFECT_NONE /* S2UR */,

    [0x147] = EFFECT_BRANCH /* BRA */,         [0x143] = EFFECT_CALL /* CALL.ABS */,
    [0x144] = EFFECT_NEAR_CALL /* CALL.REL */, [0x15C] = EFFECT_TRAP /* BPT */,
    [0x180] = EFFECT_GENERIC /* LD */,         [0x185] = EFFECT_GENERIC /* ST */,

    [0x11D] = EFFECT_WORK /* BAR */,           [0x15D] = EFFECT_WORK /* NANOSLEEP */,
    [0x181] = EFFECT_WORK /* LDG */,           [0x184] = EFFECT_WORK /* LDS */,
    [0x186] = EFFECT_WORK /* STG */,           [0x188] = EFFECT_WORK /* STS */,
    [0x18A] = EFFECT_WORK /* ATOM */,          [0x18B] = EFFECT_WORK /* ATOM */,
    [0x18E] = EFFECT_WORK /* RED */,           [0x1A8] = EFFECT_WORK /* ATOMG */,
    [0x1A9] = EFFECT_WORK /* ATOMG */,         [0x1B5] = EFFECT_WORK /* UTMASTG */,
};

/* sm_50 to sm_62: 8 bytes, whose high bits name it. Every fourth word only schedules. */
static const struct {
    uint16_t first, last;
    uint8_t effect;
} narrow_effects[] = {
    {0x0100, 0x010F, EFFECT_NONE /* MOV32I */},    {0x0400, 0x043F, EFFECT_NONE /* LOP32I */},
    {0x1C00, 0x1C7F, EFFECT_NONE /* IADD32I */},   {0x3660, 0x366F, EFFECT_NONE /* ISETP */},
    {0x3760, 0x376F, EFFECT_NONE /* ISETP */},     {0x3810, 0x381F, EFFECT_NONE /* IADD */},
    {0x3840, 0x384F, EFFECT_NONE /* LOP */},       {0x3910, 0x391F, EFFECT_NONE /* IADD */},
    {0x4B60, 0x4B6F, EFFECT_NONE /* ISETP */},     {0x4C10, 0x4C1F, EFFECT_NONE /* IADD */},
    {0x4C40, 0x4C4F, EFFECT_NONE /* LOP */},       {0x4C98, 0x4C9F, EFFECT_NONE /* MOV */},
    {0x50B0, 0x50BF, EFFECT_NONE /* NOP */},       {0x5B60, 0x5B6F, EFFECT_NONE /* ISETP */},
    {0x5BE0, 0x5BEF, EFFECT_NONE /* LOP3 */},      {0x5C10, 0x5C1F, EFFECT_NONE /* IADD */},
    {0x5C40, 0x5C4F, EFFECT_NONE /* LOP */},       {0x5C98, 0x5C9F, EFFECT_NONE /* MOV */},
    {0x8000, 0xBFFF, EFFECT_GENERIC /* LD, ST */}, {0xE200, 0xE20F, EFFECT_CALL /* JMX */},
    {0xE220, 0xE22F, EFFECT_CALL /* JCAL */},      {0xE240, 0xE24F, EFFECT_BRANCH /* BRA */},
    {0xE260, 0xE27F, EFFECT_NONE /* CAL, PRET */}, {0xE290, 0xE29F, EFFECT_NONE /* SSY */},
    {0xE300, 0xE30F, EFFECT_NONE /* EXIT */},      {0xE320, 0xE32F, EFFECT_NONE /* RET */},
    {0xE3A0, 0xE3AF, EFFECT_TRAP /* BPT */},       {0xEBF8, 0xEBFF, EFFECT_WORK /* RED */},
    {0xED00, 0xEDFF, EFFECT_WORK /* ATOM */},      {0xEED0, 0xEEDF, EFFECT_WORK /* LDG, STG */},
    {0xEF50, 0xEF57, EFFECT_NONE /* STL */},       {0xEF58, 0xEF5F, EFFECT_WORK /* STS */},
    {0xEF90, 0xEF97, EFFECT_NONE /* LDC */},       {0xF0A8, 0xF0AF, EFFECT_WORK /* BAR */},
    {0xF0C8, 0xF0CF, EFFECT_NONE /* S2R */},       {0xF0F8, 0xF0FF, EFFECT_NONE /* SYNC */},
};

enum { FIRST_NARROW_TARGET = 50, FIRST_WIDE_TARGET = 70 };
/* No stub that was measured had more than 640 bytes. */
enum { LARGEST_CONCEIVABLE_STUB = 2048 };

/* Every function ends in a branch to itself. Any other that goes back is a loop. */
static enum instruction_effect wide_effect(struct view code, size_t at) {
    uint64_t low = view_u64(code, at);
    enum instruction_effect effect = wide_effects[low & 0x1FF];
    if (effect == EFFECT_NEAR_CALL) /* through a register, it may go anywhere */
        return (low & 0xFFF) == 0x944 ? EFFECT_NONE : EFFECT_UNKNOWN;
    if (effect != EFFECT_BRANCH)
        return effect;
    bool goes_back = view_u64(code, at + 8) >> 17 & 1;
    bool is_end = low == 0xFFFFFFF000007947 || low == 0xFFFFFFFC00FC7947;
    return goes_back && !is_end ? EFFECT_BRANCH : EFFECT_NONE;
}

static enum instruction_effect narrow_effect(struct view code, size_t at) {
    uint64_t word = view_u64(code, at);
    enum instruction_effect effect = at % 32 ? EFFECT_UNKNOWN : EFFECT_NONE;
    for (size_t i = 0; i < COUNT_OF(narrow_effects) && effect == EFFECT_UNKNOWN; i++)
        if (word >> 48 >= narrow_effects[i].first && word >> 48 <= narrow_effects[i].last)
            effect = narrow_effects[i].effect;
    if (effect != EFFECT_BRANCH)
        return effect;
    uint32_t distance = word >> 20 & 0xFFFFFF; /* from the next word */
    return distance >> 23 && distance < 0xFFFFF0 ? EFFECT_BRANCH : EFFECT_NONE;
}

struct behaviour machine_code_behaviour(struct view code, int target_number, bool is_debug) {
    struct behaviour behaviour = {.is_unclear = target_number < FIRST_NARROW_TARGET || !code.size};
    size_t step = target_number < FIRST_WIDE_TARGET ? 8 : 16;
    for (size_t at = 0; target_number >= FIRST_NARROW_TARGET && at < code.size; at += step) {
        enum instruction_effect effect = (step == 8 ? narrow_effect : wide_effect)(code, at);
        bool looks_like_work = effect == EFFECT_GENERIC || effect == EFFECT_BRANCH;
        if (effect == EFFECT_WORK || (looks_like_work && !is_debug))
            return (struct behaviour){.does_work = true};
        behaviour.is_unclear |= looks_like_work || effect == EFFECT_UNKNOWN;
        behaviour.calls |= effect == EFFECT_CALL;
        behaviour.traps |= effect == EFFECT_TRAP;
        if (behaviour.is_unclear && !is_debug && code.size > LARGEST_CONCEIVABLE_STUB)
            break;
    }
    behaviour.does_work = behaviour.is_unclear && !is_debug && code.size > LARGEST_CONCEIVABLE_STUB;
    return behaviour;
}
