#include "model/gpu_table.h"

/* A name in several rows is ambiguous, and is refused. Suffixes that do not change the capability
 * (Ti, Super, Laptop, the memory size) are left out; gpu_names.c passes over them. */
const struct gpu_kind gpu_table[] = {
    {35, ON_BOTH, false, "Kepler", "K40, K20", "K40,K40m,K40c,K20,K20m,K20c,K20X"},
    {37, ON_BOTH, false, "Kepler", "K80", "K80"},
    {50, ON_BOTH, false, "Maxwell", "GTX 750", "GTX 750,M10"},
    {52, ON_BOTH, false, "Maxwell", "GTX 980, M60",
     "M40,M60,GTX 950,GTX 960,GTX 970,GTX 980,GTX TITAN X,TITAN X"},
    {53, ONLY_IF_NAMED, true, "Maxwell", "Jetson Nano, TX1", "Jetson Nano,Jetson TX1,Tegra X1"},
    {60, ON_BOTH, false, "Pascal", "P100", "P100,Quadro GP100"},
    {61, ON_BOTH, false, "Pascal", "GTX 1080, P40",
     "P4,P40,GT 1030,GTX 1050,GTX 1060,GTX 1070,GTX 1080,TITAN Xp,TITAN X Pascal,TITAN X,"
     "Quadro P1000,Quadro P2000,Quadro P4000,Quadro P5000,Quadro P6000"},
    {62, ONLY_IF_NAMED, true, "Pascal", "Jetson TX2", "Jetson TX2,Tegra X2"},
    {70, ON_BOTH, false, "Volta", "V100", "V100,V100S,TITAN V,Quadro GV100"},
    {72, ONLY_IF_NAMED, true, "Volta", "Jetson Xavier", "Jetson Xavier,Jetson Xavier NX"},
    {75, ON_BOTH, false, "Turing", "T4, RTX 2080",
     "T4,T4G,T400,T600,T1000,RTX 2060,RTX 2070,RTX 2080,GTX 1630,GTX 1650,GTX 1660,TITAN RTX,"
     "Quadro RTX,Quadro RTX 3000,Quadro RTX 4000,Quadro RTX 5000,Quadro RTX 6000,Quadro RTX 8000,"
     "RTX 4000,RTX 5000,RTX 6000,RTX 8000"},
    {80, ON_BOTH, false, "Ampere", "A100, A30", "A100,A30,A800"},
    {86, ON_BOTH, false, "Ampere", "RTX 3090, A10",
     "A2,A10,A10G,A16,A40,RTX 2050,RTX 3050,RTX 3060,RTX 3070,RTX 3080,RTX 3090,RTX A1000,"
     "RTX A2000,RTX A3000,RTX A4000,RTX A4500,RTX A5000,RTX A5500,RTX A6000,"
     "RTX 2000,RTX 4000,RTX 4500,RTX 5000,RTX 6000"},
    {87, ON_AARCH64, true, "Ampere", "Jetson Orin", "Jetson Orin,Jetson Orin NX,Jetson Orin Nano"},
    {88, ONLY_IF_NAMED, true, "Ampere", "", ""},
    {89, ON_BOTH, false, "Ada", "RTX 4090, L4",
     "L4,L20,L40,L40S,RTX 4050,RTX 4060,RTX 4070,RTX 4080,RTX 4090,RTX 4090 D,RTX 2000 Ada,"
     "RTX 3000 Ada,RTX 3500 Ada,RTX 4000 Ada,RTX 4500 Ada,RTX 5000 Ada,RTX 5880 Ada,RTX 6000 Ada,"
     "RTX 2000,RTX 4000,RTX 4500,RTX 5000,RTX 6000"},
    {90, ON_BOTH, false, "Hopper", "H100, H200", "H100,H200,GH200,H800,H20"},
    {100, ON_BOTH, false, "Blackwell", "B200, GB200", "B100,B200,GB200"},
    {103, ON_BOTH, false, "Blackwell", "B300, GB300", "B300,GB300"},
    {107, ON_BOTH, false, "Rubin", "VR200", "VR200"},
    {110, ON_AARCH64, true, "Blackwell", "Jetson Thor",
     "Jetson Thor,DRIVE Thor,Jetson T5000,Jetson T4000"},
    {120, ON_BOTH, false, "Blackwell", "RTX 5090",
     "RTX 5050,RTX 5060,RTX 5070,RTX 5080,RTX 5090,RTX 5090 D,RTX PRO 2000,RTX PRO 3000,"
     "RTX PRO 4000,RTX PRO 4500,RTX PRO 5000,RTX PRO 6000,"
     "RTX 2000,RTX 4000,RTX 4500,RTX 5000,RTX 6000"},
    {121, ON_AARCH64, false, "Blackwell", "DGX Spark", "GB10,DGX Spark"},
    {0, ONLY_IF_NAMED, false, "", "", ""},
};
