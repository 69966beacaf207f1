/* The machine, as Windows describes it. */
#include "platform/machine.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

#include "platform/process.h"

void tm_name_processor(char *name, size_t size) {
    if (RegGetValueA(HKEY_LOCAL_MACHINE, "HARDWARE\\DESCRIPTION\\System\\CentralProcessor\\0",
                     "ProcessorNameString", RRF_RT_REG_SZ, NULL, name,
                     &(DWORD){(DWORD)size}) != ERROR_SUCCESS)
        snprintf(name, size, "unknown");
    for (size_t end = strlen(name); end > 0 && name[end - 1] == ' '; end--)
        name[end - 1] = '\0';
}

/* GetVersionEx gives the version that the program was made for, and RtlGetVersion the true one.
 * Wine is named, so that its figures are not taken for Windows's. */
void tm_name_system(char *name, size_t size) {
    typedef const char *wine_getter(void);
    typedef LONG WINAPI version_getter(OSVERSIONINFOW *);
    const char *reason;
    wine_getter *wine = (wine_getter *)tm_load_function("ntdll.dll", "wine_get_version", &reason);
    version_getter *get = (version_getter *)tm_load_function("ntdll.dll", "RtlGetVersion", &reason);
    OSVERSIONINFOW version = {.dwOSVersionInfoSize = sizeof version};
    if (get)
        get(&version);
    if (wine)
        snprintf(name, size, "Wine %s", wine());
    else
        snprintf(name, size, "Windows %lu.%lu.%lu", version.dwMajorVersion, version.dwMinorVersion,
                 version.dwBuildNumber);
}

double tm_physical_memory(void) {
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    GlobalMemoryStatusEx(&memory);
    return (double)memory.ullTotalPhys;
}

size_t tm_page_size(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwPageSize;
}

static double seconds_of(FILETIME time) {
    return 1e-7 * (double)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime);
}

/* Windows gives times for the whole machine only, and counts idleness as the kernel's. */
double tm_seconds_taken_by_others(void) {
    FILETIME idle, kernel, user, created, ended, own_kernel, own_user;
    DWORD_PTR allowed, all;
    HANDLE self = GetCurrentProcess();
    if (!GetProcessAffinityMask(self, &allowed, &all) || allowed != all ||
        !GetSystemTimes(&idle, &kernel, &user) ||
        !GetProcessTimes(self, &created, &ended, &own_kernel, &own_user))
        return 0;
    return seconds_of(kernel) + seconds_of(user) - seconds_of(idle) - seconds_of(own_kernel) -
           seconds_of(own_user);
}

void tm_change_core(int steps) {
    const DWORD most = sizeof(DWORD_PTR) * CHAR_BIT;
    DWORD_PTR allowed, all;
    if (!GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) || !allowed)
        return;
    DWORD core = GetCurrentProcessorNumber();
    for (int left = abs(steps); left > 0; left -= (int)(allowed >> core & 1))
        core = (core + (steps > 0 ? 1 : most - 1)) % most;
    if (SetThreadAffinityMask(GetCurrentThread(), (DWORD_PTR)1 << core))
        SetThreadAffinityMask(GetCurrentThread(), allowed);
}
